// Package dashboard is the robot's own web page, as plain files in the binary.
// They need no build step, and load nothing from anywhere else.
package dashboard

import (
	"bytes"
	"embed"
	"net/http"
	"strings"
)

//go:embed index.html token.html assets
var files embed.FS

// policy allows no inline script, so that even a value shown as markup by
// mistake could not run, and lets no other site frame the controls.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// The machine's own table of types may be missing or wrong.
var mediaTypes = map[string]string{
	".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", "": "text/plain",
}

// ServePage serves the dashboard. The caller has checked the token.
func ServePage(w http.ResponseWriter, r *http.Request) { transfer(w, r, "index.html") }

// AskForToken serves a form in the dashboard's place.
func AskForToken(w http.ResponseWriter) { write(w, http.StatusUnauthorized, ".html", tokenForm()) }

// RefuseToken serves that form again, and says that the token was wrong.
func RefuseToken(w http.ResponseWriter) {
	write(w, http.StatusUnauthorized, ".html", bytes.Replace(tokenForm(), []byte(`role="alert" hidden`), []byte(`role="alert"`), 1))
}

func tokenForm() []byte {
	form, _ := files.ReadFile("token.html") // it is embedded
	return form
}

// ServeAsset serves a script or style sheet, and reports whether the request
// was for one. They are the same for every robot, so they need no token.
func ServeAsset(w http.ResponseWriter, r *http.Request) bool {
	return r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/assets/") && transfer(w, r, r.URL.Path[1:])
}

func write(w http.ResponseWriter, status int, extension string, data []byte) {
	w.Header().Set("Content-Type", mediaTypes[extension]+"; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.WriteHeader(status)
	_, _ = w.Write(data) // only a client that has gone makes it fail
}
