package address

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"syscall"
)

// ErrClosed is the error for a camera that ended the connection.
var ErrClosed = errors.New("it closed the connection: it may be restarting, or serve only one viewer at a time")

// Cause explains a network's error. It returns nil for one that it does not know.
func Cause(err error) error {
	_, unknownName := errors.AsType[*net.DNSError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case unknownName:
		return errors.New("its host's name is not known: check the spelling, or give its IP address")
	case notTLS, errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("it does not speak TLS on that port: write http:// in place of https://")
	case errors.Is(err, syscall.ECONNREFUSED):
		return errors.New("the connection is refused, so nothing listens on that port: check the port, and that the camera's server runs")
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.ETIMEDOUT):
		return errors.New("its host cannot be reached: check the address, its power and the network")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return ErrClosed
	}
	return nil
}

// Refusal explains a status of HTTP or RTSP, which share their numbers.
func (a Address) Refusal(status int) error {
	switch {
	case status == http.StatusUnauthorized && a.Logins == nil:
		return errors.New("it asks for a login (401): write USER:${CAMERA_PASSWORD}@ before the host")
	case status == http.StatusUnauthorized:
		return errors.New("it refuses the login (401): check the user's name and the password")
	case status == http.StatusForbidden:
		return errors.New("it forbids this user or this machine to watch (403): check the login, and the camera's own settings")
	case status == http.StatusNotFound:
		return errors.New("it has nothing at that path (404): take the stream's path from the camera's manual")
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("it reports a fault of its own (%d): it may be starting, or have too many viewers", status)
	}
	return fmt.Errorf("it refuses the request (%d): check the path and the query against the camera's manual", status)
}
