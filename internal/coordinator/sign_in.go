package coordinator

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/cognet-robot/cognet/internal/coordinator/dashboard"
)

// signIn answers a request for the dashboard that lacks the exact token. What a person
// pasted into the form may hold it, and the browser is then sent to the proper address.
func (g gate) signIn(w http.ResponseWriter, r *http.Request) {
	if !r.URL.Query().Has("token") {
		dashboard.AskForToken(w)
		return
	}
	for _, token := range tokensIn(r.URL.Query().Get("token")) {
		if g.isToken(token) {
			// It is relative, so that it holds behind a proxy that adds a path.
			w.Header().Set("Location", "?token="+url.QueryEscape(token))
			w.WriteHeader(http.StatusSeeOther)
			return
		}
	}
	dashboard.RefuseToken(w)
}

var tokenInAddress = regexp.MustCompile(`[?&]token=([^&#\s]+)`)

// tokensIn returns what a pasted text may mean: itself without the spaces around it,
// or the token of an address in it.
func tokensIn(pasted string) []string {
	// Chat programs add characters that have no width.
	pasted = strings.TrimFunc(pasted, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	tokens := []string{pasted}
	if match := tokenInAddress.FindStringSubmatch(pasted); match != nil {
		if token, err := url.QueryUnescape(match[1]); err == nil {
			tokens = append(tokens, token)
		}
	}
	return tokens
}
