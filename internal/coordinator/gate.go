package coordinator

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
)

// gate checks a request's token, Origin and Host.
type gate struct {
	token    [sha256.Size]byte // hashed, so that comparing tells nothing of its length
	names    []string
	loopback bool
}

func newGate(o Options, loopback bool) gate {
	names := append([]string{"localhost", o.Listen}, o.Hosts...)
	if host, err := os.Hostname(); err == nil && !loopback {
		short, _, _ := strings.Cut(host, ".")
		names = append(names, host, short, short+".local")
	}
	for i := range names {
		names[i] = hostName(names[i])
	}
	return gate{sha256.Sum256([]byte(o.Token)), names, loopback}
}

func hostName(address string) string {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(address, "[]"), "."))
}

// checkHost refuses the page of a site whose name was pointed at this address (DNS rebinding).
func (g gate) checkHost(r *http.Request) error {
	host := hostName(r.Host)
	ip, err := netip.ParseAddr(host)
	numeric := err == nil && (!g.loopback || ip.Unmap().IsLoopback())
	if !numeric && (host == "" || !slices.Contains(g.names, host)) {
		return refuse(http.StatusForbidden, "bad_host", "this robot does not answer to the name %.100q: use its address, or add the name to api.hosts", host)
	}
	return nil
}

// checkOrigin refuses a page that names another site as its own.
func checkOrigin(r *http.Request) error {
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			return refuse(http.StatusForbidden, "bad_origin", "a page from %.100q may not use this API: open the robot's own page, or have the proxy pass on the Host header", origin)
		}
	}
	return nil
}

func (g gate) isToken(given string) bool {
	hash := sha256.Sum256([]byte(given))
	return given != "" && subtle.ConstantTimeCompare(hash[:], g.token[:]) == 1
}

func (g gate) checkToken(r *http.Request) error {
	given := r.URL.Query().Get("token")
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = strings.TrimSpace(token)
	}
	if !g.isToken(given) {
		return refuse(http.StatusUnauthorized, "unauthorized", `the token is missing or wrong: send api.token, or the file "token" in the robot's state_dir, as "Authorization: Bearer TOKEN" or ?token=TOKEN`)
	}
	return nil
}
