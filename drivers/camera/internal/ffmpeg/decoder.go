//go:build opencv

package ffmpeg

// #include "glue.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/cognet-robot/cognet/internal/host/photo"
	"github.com/cognet-robot/cognet/internal/host/picture"
)

// decoder turns one stream's packets into upright pictures.
type decoder struct {
	context      *C.AVCodecContext
	decoded, bgr *C.AVFrame
	scaler       *C.struct_SwsContext
	unit         C.AVRational // of stamps
	unstamped    bool
	turn         photo.Turn
	keepsJPEG    bool // each packet is an upright JPEG, which needs no decoding here
}

func newDecoder(stream *C.AVStream, first *C.AVPacket, recorded bool) (*decoder, error) {
	id := stream.codecpar.codec_id
	codec := C.avcodec_find_decoder(id)
	if codec == nil {
		return nil, fmt.Errorf("this machine's FFmpeg cannot decode its video (%s): use H.264 or MJPEG", C.GoString(C.avcodec_get_name(id)))
	}
	d := &decoder{context: C.avcodec_alloc_context3(codec), decoded: C.av_frame_alloc(), bgr: C.av_frame_alloc(), unit: stream.time_base}
	d.takeTurn(C.glue_stream_matrix(stream))
	if id == C.AV_CODEC_ID_MJPEG && d.turn == (photo.Turn{}) {
		jpeg, err := picture.Open(bytesOf(first))
		d.keepsJPEG = err == nil && 2*jpeg.Height != int(stream.codecpar.height) // if not, it is one field of two
	}
	status := C.avcodec_parameters_to_context(d.context, stream.codecpar)
	d.context.pkt_timebase = stream.time_base
	d.context.max_pixels = picture.MaxSide * picture.MaxSide
	d.context.thread_count = 0 // as many as there are cores
	if !recorded {
		d.context.thread_type = C.FF_THREAD_SLICE // a thread for each frame would delay the picture by as many frames
	}
	if status >= 0 {
		status = C.avcodec_open2(d.context, codec, nil)
	}
	if status < 0 {
		d.close()
		return nil, failure(status)
	}
	return d, nil
}

// takeTurn reads a display matrix, if there is one, to the nearest quarter turn.
// It shows the stored pixel (x, y) at (m[0]x + m[3]y, m[1]x + m[4]y).
func (d *decoder) takeTurn(matrix *C.int32_t) {
	if matrix == nil {
		return
	}
	m := unsafe.Slice(matrix, 9)
	if math.Abs(float64(m[1])) > math.Abs(float64(m[0])) {
		d.turn = photo.Turn{Swap: true, MirrorX: m[3] < 0, MirrorY: m[1] < 0}
	} else {
		d.turn = photo.Turn{MirrorX: m[0] < 0, MirrorY: m[4] < 0}
	}
}

// send drops a packet that is refused. A stream that is joined between key frames starts with such.
func (d *decoder) send(packet *C.AVPacket) { C.avcodec_send_packet(d.context, packet) }

// receive returns no frame and no error when it needs another packet.
func (d *decoder) receive() (frame Frame, ok bool, err error) {
	for {
		switch status := C.avcodec_receive_frame(d.context, d.decoded); {
		case status == C.AVERROR_EOF:
			return Frame{}, false, failure(status)
		case status < 0:
			return Frame{}, false, nil
		case d.decoded.flags&C.AV_FRAME_FLAG_CORRUPT != 0, d.decoded.decode_error_flags != 0:
			continue
		}
		image, err := d.pixels()
		if err != nil {
			return Frame{}, false, err
		}
		d.takeTurn(C.glue_frame_matrix(d.decoded))
		return d.stamped(photo.Photo{Image: d.turn.Apply(image)}, d.decoded.best_effort_timestamp), true, nil
	}
}

func (d *decoder) stamped(p photo.Photo, stamp C.int64_t) Frame {
	if stamp == noStamp || d.unstamped {
		return Frame{Photo: p}
	}
	return Frame{Photo: p, Stamp: duration(stamp, d.unit), Stamped: true}
}

// pixels goes by each frame's own size, which may differ from the last one's.
func (d *decoder) pixels() (picture.Image, error) {
	out := picture.Image{Width: int(d.decoded.width), Height: int(d.decoded.height)}
	if err := photo.CheckSize(out.Width, out.Height); err != nil {
		return out, err
	}
	scaler := d.scaler
	status := C.glue_to_bgr(&scaler, d.decoded, d.bgr)
	d.scaler = scaler
	if status < 0 {
		return out, fmt.Errorf("its pixels cannot be converted: %w", failure(status))
	}
	stride := int(d.bgr.linesize[0])
	rows := unsafe.Slice((*byte)(d.bgr.data[0]), stride*out.Height)
	out.Pixels = make([]byte, 0, 3*out.Width*out.Height)
	for y := range out.Height {
		out.Pixels = append(out.Pixels, rows[y*stride:][:3*out.Width]...)
	}
	return out, nil
}

func (d *decoder) close() {
	context, decoded, bgr := d.context, d.decoded, d.bgr
	C.avcodec_free_context(&context)
	C.av_frame_free(&decoded)
	C.av_frame_free(&bgr)
	C.sws_freeContext(d.scaler)
}
