//go:build opencv

package ffmpeg

/*
#cgo !customenv pkg-config: libavformat libavcodec libswscale libavutil
#include "glue.h"
*/
import "C"

import (
	"context"
	"io"
	"os"
	"runtime/cgo"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// Input says what to open.
type Input struct {
	// URL is any that FFmpeg knows. A path starts with file:.
	URL string
	// Stream, if it is not nil, is read in place of the URL. Its owner closes it.
	Stream io.Reader
	// Flowing is called whenever video data arrives, whether or not it makes a frame.
	Flowing func()
}

// Video is an open file or stream. One goroutine at a time uses it.
type Video struct {
	input    Input
	format   *C.AVFormatContext
	packet   *C.AVPacket
	recorded bool
	chosen   C.int // the index of the stream to decode, or -1 for the first video to arrive
	decoder  *decoder
	end      time.Duration // of the latest packet

	cleanups []func()
}

// FFmpeg's own log may quote an address, and so a password.
var setUp = sync.OnceFunc(func() {
	C.av_log_set_level(C.AV_LOG_QUIET)
	C.avformat_network_init()
})

// Open reads as far as the video's header. Cancelling the context ends any call on the video.
func Open(ctx context.Context, input Input) (*Video, error) {
	setUp()
	v := &Video{input: input, chosen: -1, packet: C.av_packet_alloc()}
	if err := v.open(v.interruptOn(ctx)); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

func (v *Video) onClose(cleanup func()) { v.cleanups = append(v.cleanups, cleanup) }

// interruptOn returns a flag in C's memory that is set when the context ends.
func (v *Video) interruptOn(ctx context.Context) *C.int {
	flag, done := (*C.int)(C.calloc(1, C.sizeof_int)), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.glue_interrupt(flag)
		close(done)
	})
	v.onClose(func() {
		if !stop() {
			<-done
		}
		C.free(unsafe.Pointer(flag))
	})
	return flag
}

func (v *Video) open(interrupt *C.int) error {
	format := C.glue_new_context(interrupt)
	url, stream := C.CString(v.input.URL), v.input.Stream
	defer C.free(unsafe.Pointer(url))
	var kind *C.AVInputFormat
	var err error
	if scheme, _, _ := strings.Cut(v.input.URL, ":"); stream == nil && (scheme == "tcp" || scheme == "udp") {
		stream, err = v.connect(url, &format.interrupt_callback)
	}
	if stream != nil {
		kind, stream, err = identify(stream, v.input.Flowing)
	}
	if err != nil {
		C.avformat_free_context(format)
		return err
	}
	if stream != nil {
		format.pb = v.readFrom(stream)
	}
	var options *C.AVDictionary
	defer C.av_dict_free(&options)
	set(&options, "rtsp_flags", "prefer_tcp") // a lost UDP packet smears the picture until the next key frame
	set(&options, "allowed_media_types", "video")
	setUsers(&options)
	if status := C.avformat_open_input(&format, url, kind, &options); status < 0 {
		return failure(status)
	}
	v.format = format
	return v.examine()
}

func set(options **C.AVDictionary, key, value string) {
	k, v := C.CString(key), C.CString(value)
	defer C.free(unsafe.Pointer(k))
	defer C.free(unsafe.Pointer(v))
	C.av_dict_set(options, k, v, 0)
}

// setUsers adds the options that OpenCV would have given FFmpeg, which are written key;value|key;value.
func setUsers(options **C.AVDictionary) {
	for option := range strings.SplitSeq(os.Getenv("OPENCV_FFMPEG_CAPTURE_OPTIONS"), "|") {
		if key, value, ok := strings.Cut(option, ";"); ok {
			set(options, strings.TrimSpace(key), strings.TrimSpace(value))
		}
	}
}

// examine reads ahead in a recording to learn its streams. On a live stream that
// would take seconds, and the decoder finds out all that is needed.
func (v *Video) examine() error {
	switch C.GoString(v.format.iformat.name) {
	case "rtsp", "sdp", "rtp": // the sender sets the pace, whatever length it states
	case "hls", "dash": // segments come in bursts, even when they are live
		v.recorded = true
	default:
		v.recorded = v.format.duration > 0 || v.format.pb != nil && C.avio_size(v.format.pb) > 0 ||
			slices.ContainsFunc(v.streams(), needsPacing)
	}
	if !v.recorded {
		return nil
	}
	if status := C.avformat_find_stream_info(v.format, nil); status < 0 {
		return failure(status)
	}
	if v.chosen = C.av_find_best_stream(v.format, C.AVMEDIA_TYPE_VIDEO, -1, -1, nil, 0); v.chosen < 0 {
		return ErrNoVideo
	}
	return nil
}

// needsPacing is false for a live MP4, which states the length of its first fragment, unless that
// is so long that its frames come in bursts. Pacing would keep every delay of the network for good.
func needsPacing(s *C.AVStream) bool {
	const shortFragment = 250 * time.Millisecond
	return s.duration > 0 && (s.nb_frames > 0 || duration(s.duration, s.time_base) > shortFragment)
}

func (v *Video) streams() []*C.AVStream { return unsafe.Slice(v.format.streams, v.format.nb_streams) }

// Recorded reports whether frames come as fast as they are read, so that the caller must pace them.
func (v *Video) Recorded() bool { return v.recorded }

// connect opens a bare connection, so that identify can look at its first bytes.
func (v *Video) connect(url *C.char, interrupt *C.AVIOInterruptCB) (io.Reader, error) {
	var c connection
	if status := C.avio_open2(&c.io, url, C.AVIO_FLAG_READ, interrupt, nil); status < 0 {
		return nil, failure(status)
	}
	v.onClose(func() { C.avio_close(c.io) })
	return c, nil
}

type connection struct{ io *C.AVIOContext }

func (c connection) Read(p []byte) (int, error) {
	n := C.avio_read_partial(c.io, (*C.uchar)(unsafe.SliceData(p)), C.int(len(p)))
	if n < 0 {
		return 0, failure(n)
	}
	return int(n), nil
}

func (v *Video) readFrom(stream io.Reader) *C.AVIOContext {
	handle := cgo.NewHandle(stream)
	reader := C.glue_reader(C.uintptr_t(handle))
	v.onClose(func() {
		C.glue_free_reader(reader)
		handle.Delete()
	})
	return reader
}

//export cognetReadVideo
func cognetReadVideo(handle C.uintptr_t, to *C.uint8_t, size C.int) C.int {
	n, _ := io.ReadAtLeast(cgo.Handle(handle).Value().(io.Reader), unsafe.Slice((*byte)(to), size), 1)
	if n == 0 { // a stream that broke has ended as surely as one that was closed
		return C.AVERROR_EOF
	}
	return C.int(n)
}

// Close frees everything.
func (v *Video) Close() {
	if v.decoder != nil {
		v.decoder.close()
	}
	packet, format := v.packet, v.format
	C.av_packet_free(&packet)
	C.avformat_close_input(&format)
	for _, cleanup := range slices.Backward(v.cleanups) {
		cleanup()
	}
	*v = Video{}
}
