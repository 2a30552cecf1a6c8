// Package httpcam reads a camera that serves pictures over HTTP: an MJPEG
// stream, or a snapshot that is asked for again and again.
package httpcam

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
	"github.com/cognet-robot/cognet/internal/host/dial"
	"github.com/cognet-robot/cognet/internal/host/photo"
)

const (
	maxHeaderBytes = 64 << 10
	maxBadPictures = 30        // in a row
	readSize       = 256 << 10 // so that one read takes a whole picture that has arrived
)

// ErrMalformed is the error for an answer that Go's strict client does not take for HTTP.
var ErrMalformed = errors.New("its answer is not HTTP: check the port, and whether the address should start with rtsp://, tcp:// or https://")

// Camera is a connection to one camera. One goroutine at a time uses it.
type Camera struct {
	ctx      context.Context
	address  address.Address
	client   *http.Client
	login    authenticator
	lastSize int // of a picture; the next is much the same

	// Of the current response:
	response *http.Response
	body     *bufio.Reader
	content  content
	given    int // pictures
}

// content is what a response turned out to hold.
type content int

const (
	video       content = iota // or anything else that is not pictures
	parts                      // a multipart stream
	jpegs                      // one or more, with nothing between them
	otherFormat                // one picture in another format
)

// Open makes the first request. Cancelling the context ends any call on the camera.
func Open(ctx context.Context, at address.Address) (*Camera, error) {
	transport := dial.Transport()
	transport.MaxResponseHeaderBytes = maxHeaderBytes
	transport.DisableCompression = true
	// Cameras sign their own certificates, so there is nothing to check one against.
	transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	c := &Camera{ctx: ctx, address: at, login: authenticator{next: transport, logins: at.Logins}}
	c.client = &http.Client{Transport: &c.login}
	if err := c.request(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Camera) request() error {
	request, err := http.NewRequestWithContext(c.ctx, http.MethodGet, c.address.WithoutLogin(), nil)
	if err != nil {
		return errors.New("the address is not a URL: check its host and its port")
	}
	request.Header.Set("Cache-Control", "no-cache")
	c.login.host = request.URL.Hostname()
	response, err := c.client.Do(request) //nolint:bodyclose // by Read or Close
	if err != nil {
		return explain(err)
	}
	c.response, c.body, c.given = response, bufio.NewReaderSize(response.Body, readSize), 0
	if response.StatusCode/100 != 2 {
		return c.address.Refusal(response.StatusCode)
	}
	return c.identify()
}

// explain quotes Go's error only if that cannot hold the address.
func explain(err error) error {
	if cause := address.Cause(err); cause != nil {
		return cause
	}
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return errors.New("its host cannot be found or reached: check the address and the network; a .local name needs avahi-daemon and libnss-mdns")
	} else if ok {
		return fmt.Errorf("the connection failed: %w", failed.Err)
	}
	if strings.Contains(err.Error(), "redirect") || strings.Contains(err.Error(), "Location") {
		return errors.New("it redirects to no end: give the address of the stream itself")
	}
	return ErrMalformed
}

// identify trusts the first bytes over the stated type, which cameras often get wrong.
func (c *Camera) identify() error {
	stated := strings.ToLower(c.response.Header.Get("Content-Type"))
	if strings.HasPrefix(stated, "multipart/") {
		c.content = parts
		return nil
	}
	start, err := c.body.Peek(len(photo.PNGStart))
	if len(start) == 0 && errors.Is(err, io.EOF) {
		return errors.New("its answer is empty: it may still be starting")
	} else if len(start) == 0 {
		return explain(err)
	}
	trimmed := bytes.TrimSpace(start)
	switch {
	case bytes.HasPrefix(trimmed, []byte(photo.JPEGStart)):
		c.content = jpegs
	case bytes.HasPrefix(trimmed, []byte("--")):
		c.content = parts
	case string(start) == photo.PNGStart, strings.HasPrefix(stated, "image/") && !strings.HasPrefix(stated, "image/gif"):
		c.content = otherFormat
	case strings.HasPrefix(stated, "text/html"), strings.HasPrefix(stated, "application/json"):
		return errors.New("it answers with a web page, not with pictures: give the address of the picture on that page, such as :81/stream on an ESP32-CAM")
	default:
		c.content = video
	}
	return nil
}

// HasPictures reports whether Read will work. If not, the answer may be a video.
func (c *Camera) HasPictures() bool { return c.content != video }

// Stream returns the body of an answer of no stated length. It returns nil for
// a file or a playlist, whose reader needs to make requests of its own.
func (c *Camera) Stream() io.Reader {
	if start, _ := c.body.Peek(len("#EXTM3U")); c.response.ContentLength >= 0 || string(start) == "#EXTM3U" {
		return nil
	}
	return c.body
}

// Streaming reports whether the camera sets the pace. If not, the caller does:
// the last picture came from a file, or may have been a snapshot.
func (c *Camera) Streaming() bool {
	return c.given > 1 && (c.content == parts || c.response.ContentLength < 0)
}

// Multipart reports whether the answer is an MJPEG stream of the usual form.
func (c *Camera) Multipart() bool { return c.content == parts }

// Read returns the next picture. It asks again when an answer that had pictures ends.
func (c *Camera) Read() (photo.Photo, error) {
	var damage error
	for bad := 0; bad < maxBadPictures; {
		data, err := c.next()
		switch {
		case err == nil:
			var p photo.Photo
			if p, damage = photo.Parse(data); damage == nil {
				c.given++
				return p, nil
			}
			bad++
		case errors.Is(err, photo.ErrTooLarge):
			return photo.Photo{}, fmt.Errorf("it sent %d MiB without a whole JPEG or PNG: set the camera to MJPEG", photo.MaxBytes>>20)
		case c.given == 0 && damage == nil:
			return photo.Photo{}, explain(err)
		default:
			if c.given == 0 {
				bad++
			}
			_ = c.response.Body.Close() // nothing was written to it
			if err := c.request(); err != nil {
				return photo.Photo{}, err
			}
		}
	}
	return photo.Photo{}, fmt.Errorf("it sends no picture that can be used: %w", damage)
}

func (c *Camera) next() ([]byte, error) {
	if c.content != otherFormat {
		data, err := nextPicture(c.body, c.lastSize+c.lastSize/16)
		c.lastSize = len(data)
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(c.body, photo.MaxBytes+1))
	if len(data) > photo.MaxBytes {
		return nil, photo.ErrTooLarge
	} else if len(data) == 0 && err == nil {
		return nil, io.EOF
	}
	return data, err
}

// Close ends the connection.
func (c *Camera) Close() error {
	if c.response != nil {
		_ = c.response.Body.Close() // nothing was written to it
	}
	c.login.next.CloseIdleConnections()
	return nil
}
