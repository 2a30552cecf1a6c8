// Package dashboard is the robot's own web page, as plain files in the binary.
// They need no build step, and load nothing from anywhere else.
package dashboard

import (
	"bytes"
	"embed"
	"net/http"
	"path"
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
func ServePage(w http.ResponseWriter, _ *http.Request) { serve(w, http.StatusOK, "index.html") }

// AskForToken serves a form in the dashboard's place.
func AskForToken(w http.ResponseWriter) { serve(w, http.StatusUnauthorized, "token.html") }

// RefuseToken serves that form again, and says that the token was wrong.
func RefuseToken(w http.ResponseWriter) {
	form, _ := files.ReadFile("token.html") // it is embedded
	write(w, http.StatusUnauthorized, ".html", bytes.Replace(form, []byte(`role="alert" hidden`), []byte(`role="alert"`), 1))
}

// ServeAsset serves a script or style sheet, and reports whether the request
// was for one. They are the same for every robot, so they need no token.
func ServeAsset(w http.ResponseWriter, r *http.Request) bool {
	return r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/assets/") && serve(w, http.StatusOK, r.URL.Path[1:])
}

func serve(w http.ResponseWriter, status int, name string) bool {
	data, err := files.ReadFile(name)
	if err != nil {
		return false
	}
	write(w, status, path.Ext(name), data)
	return true
}

func write(w http.ResponseWriter, status int, extension string, data []byte) {
	w.Header().Set("Content-Type", mediaTypes[extension]+"; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.WriteHeader(status)
	_, _ = w.Write(data) // only a client that has gone makes it fail
}
