package dashboard

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAssetsAreCompressedAndNotSentTwice(t *testing.T) {
	get := func(name, header, value string) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/assets/"+name, nil), httptest.NewRecorder()
		request.Header.Set(header, value)
		ServeAsset(reply, request)
		return reply
	}
	plain := get("link.js", "Accept-Encoding", "gzip;q=0")
	packed := get("link.js", "Accept-Encoding", "br, gzip")
	if packed.Header().Get("Content-Encoding") != "gzip" || packed.Body.Len() > plain.Body.Len()/2 {
		t.Fatalf("%d bytes became %d", plain.Body.Len(), packed.Body.Len())
	}
	unpacked, err := gzip.NewReader(packed.Body)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(unpacked); err != nil || string(text) != plain.Body.String() {
		t.Errorf("it unpacks to another text: %v", err)
	}
	tag := plain.Header().Get("ETag")
	if again := get("link.js", "If-None-Match", tag); again.Code != http.StatusNotModified || again.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("asked again, it gave %d and %v", again.Code, again.Header())
	}
	if other := get("main.js", "If-None-Match", tag); other.Code != http.StatusOK {
		t.Errorf("another file with that tag gave %d", other.Code)
	}
}
