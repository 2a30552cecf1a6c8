//go:build opencv

package ffmpeg

// #include "glue.h"
import "C"

import (
	"errors"
	"io"
	"math"
	"time"
	"unsafe"

	"github.com/cognet-robot/cognet/internal/host/photo"
)

// Frame is an upright picture, and when the video shows it.
type Frame struct {
	photo.Photo
	Stamp   time.Duration
	Stamped bool // a bare stream has no stamps
}

// Read returns the next frame, or io.EOF after the last. It passes over damaged ones.
func (v *Video) Read() (Frame, error) {
	for {
		if v.decoder != nil {
			if frame, ok, err := v.decoder.receive(); ok || err != nil {
				return frame, err
			}
		}
		err := v.nextPacket()
		switch {
		case errors.Is(err, io.EOF) && v.decoder != nil:
			v.decoder.send(nil) // for the frames that it holds back
		case err != nil:
			return Frame{}, err
		case v.decoder.keepsJPEG:
			if p, err := photo.Parse(bytesOf(v.packet)); err == nil {
				return v.decoder.stamped(p, v.packet.pts), nil
			}
		default:
			v.decoder.send(v.packet)
		}
	}
}

func bytesOf(packet *C.AVPacket) []byte { return C.GoBytes(unsafe.Pointer(packet.data), packet.size) }

// nextPacket reads on to the video's next packet, and opens the decoder at the first.
func (v *Video) nextPacket() (err error) {
	for {
		C.av_packet_unref(v.packet)
		switch status := C.av_read_frame(v.format, v.packet); {
		case status == C.glue_again:
			time.Sleep(time.Millisecond)
			continue
		case v.recorded && (status == C.AVERROR_INVALIDDATA || status == C.glue_io_error): // it was cut off, as by a loss of power
			return io.EOF
		case status < 0:
			return failure(status)
		}
		stream := v.streams()[v.packet.stream_index]
		if v.chosen < 0 && stream.codecpar.codec_type == C.AVMEDIA_TYPE_VIDEO {
			v.chosen = stream.index
		}
		if stream.index != v.chosen || v.packet.size == 0 {
			continue
		}
		v.input.Flowing()
		if v.decoder == nil {
			if v.decoder, err = newDecoder(stream, v.packet, v.recorded); err != nil {
				return err
			}
			v.decoder.unstamped = v.format.iformat.flags&C.AVFMT_NOTIMESTAMPS != 0
		}
		if v.packet.pts != noStamp {
			v.end = max(v.end, duration(v.packet.pts+v.packet.duration, stream.time_base))
		}
		return nil
	}
}

const noStamp = math.MinInt64

func duration(count C.int64_t, unit C.AVRational) time.Duration {
	return time.Duration(C.av_rescale_q(count, unit, C.AVRational{1, C.int(time.Second)}))
}

// End is the stamp at which the frames that were read so far stop being shown.
func (v *Video) End() time.Duration { return v.end }

// Rate is the frames a second that the video states, or zero. It is known after the first frame.
func (v *Video) Rate() float64 {
	rate := v.decoder.context.framerate
	if rate.num == 0 && !v.decoder.unstamped { // for a bare stream, FFmpeg makes one up
		rate = v.streams()[v.chosen].avg_frame_rate
	}
	if rate.den == 0 {
		return 0
	}
	return float64(rate.num) / float64(rate.den)
}
