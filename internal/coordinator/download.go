package coordinator

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"
)

const (
	// maxDownloads leaves a browser, which opens six connections to a host, enough of them for a stop.
	maxDownloads = 2
	// downloadStallLimit is how long a client may take over each 32 KiB.
	downloadStallLimit = 30 * time.Second
	// downloadBuffer is the kernel's send buffer for a download. It bounds the bytes that
	// can stand in a slow link's queue ahead of the dashboard's frames.
	downloadBuffer = 8 << 10
)

// sendFile sends a file that only ever grows, or the range of it that was asked for. It may take
// any time, as long as no write takes longer than downloadStallLimit. After an error nothing has been sent.
func sendFile(w http.ResponseWriter, r *http.Request, name string, content *io.SectionReader) error {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("ETag", fmt.Sprintf(`"%d"`, content.Size()))
	w.Header().Set("Connection", "close") // no stop is to be sent on a connection that still has the file's end to deliver
	d := &download{ResponseWriter: w}
	http.ServeContent(d, r, name, time.Time{}, content)
	if d.refusal == 0 {
		return nil
	}
	w.Header().Del("Content-Disposition")
	return refuse(d.refusal, "bad_range", "that range or ETag does not fit %s, which has %d bytes: ask for all of it", name, content.Size())
}

// download moves the server's write timeout on with each write. It also holds
// back a refusal by http.ServeContent, which would not be in the API's form.
type download struct {
	http.ResponseWriter
	refusal int // a status
}

func (d *download) WriteHeader(status int) {
	if status >= http.StatusBadRequest {
		d.refusal = status
		return
	}
	d.ResponseWriter.WriteHeader(status)
}

func (d *download) Write(b []byte) (int, error) {
	if d.refusal != 0 {
		return len(b), nil
	}
	if err := http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(downloadStallLimit)); err != nil {
		return 0, err
	}
	return d.ResponseWriter.Write(b)
}
