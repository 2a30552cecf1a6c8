package dashboard

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// packed is a file as it travels.
type packed struct {
	gzip []byte
	tag  string // its ETag, which is weak because it stands for both encodings
}

// packedFiles has a packed by the name of each file that has been asked for.
var packedFiles sync.Map

func pack(name string, data []byte) packed {
	if known, ok := packedFiles.Load(name); ok {
		return known.(packed)
	}
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	_, _ = compressor.Write(data) // a buffer takes all
	_ = compressor.Close()
	hash := sha256.Sum256(data)
	p := packed{out.Bytes(), fmt.Sprintf(`W/"%x"`, hash[:8])}
	packedFiles.Store(name, p)
	return p
}

// transfer sends a file in as few bytes as it can, and reports whether there is one by that name. A browser may keep
// an asset, but must ask each time whether it has changed, so that a page never mixes the scripts of two versions.
func transfer(w http.ResponseWriter, r *http.Request, name string) bool {
	data, err := files.ReadFile(name)
	if err != nil {
		return false
	}
	p := pack(name, data)
	w.Header().Set("Vary", "Accept-Encoding")
	if strings.HasPrefix(name, "assets/") {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", p.tag)
		if strings.Contains(r.Header.Get("If-None-Match"), p.tag) {
			w.WriteHeader(http.StatusNotModified)
			return true
		}
	}
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		data = p.gzip
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	write(w, http.StatusOK, path.Ext(name), data)
	return true
}

// acceptsGzip goes by a plain "gzip", as browsers write it. One with a weight may be a refusal.
func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if strings.TrimSpace(coding) == "gzip" {
			return true
		}
	}
	return false
}
