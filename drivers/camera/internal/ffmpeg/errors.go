//go:build opencv

package ffmpeg

// #include "glue.h"
import "C"

import (
	"errors"
	"io"
	"syscall"
)

// The failures that callers explain. Others are a syscall.Errno, a Status, io.EOF or FFmpeg's own words.
var (
	ErrNoVideo  = errors.New("it holds no video, only sound or data")
	ErrFormat   = errors.New("it is not a video of a known format, or is damaged")
	ErrProtocol = errors.New("its scheme is not known: use rtsp://, http://, tcp://, udp:// or another that `ffmpeg -protocols` lists")
)

// Status is a refusal by an HTTP or RTSP server. FFmpeg keeps only 401, 403 and
// 404 apart: any other is 400 or 500.
type Status int

func (Status) Error() string { return "the server refuses the request" }

var failures = map[C.int]error{
	C.AVERROR_EOF:                io.EOF,
	C.AVERROR_INVALIDDATA:        ErrFormat,
	C.AVERROR_STREAM_NOT_FOUND:   ErrNoVideo,
	C.AVERROR_PROTOCOL_NOT_FOUND: ErrProtocol,
	C.AVERROR_HTTP_BAD_REQUEST:   Status(400),
	C.AVERROR_HTTP_UNAUTHORIZED:  Status(401),
	C.AVERROR_HTTP_FORBIDDEN:     Status(403),
	C.AVERROR_HTTP_NOT_FOUND:     Status(404),
	C.AVERROR_HTTP_OTHER_4XX:     Status(400),
	C.AVERROR_HTTP_SERVER_ERROR:  Status(500),
}

func failure(status C.int) error {
	const lastErrno = 4095
	if known := failures[status]; known != nil {
		return known
	} else if -status <= lastErrno {
		return syscall.Errno(-status)
	}
	var text [C.AV_ERROR_MAX_STRING_SIZE]C.char
	C.av_strerror(status, &text[0], C.size_t(len(text)))
	return errors.New(C.GoString(&text[0]))
}
