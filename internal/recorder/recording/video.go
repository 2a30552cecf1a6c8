package recording

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
	"github.com/cognet-robot/cognet/internal/recorder/panel"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/vision"
)

// A frame of video is two messages: its JPEG, as Foxglove shows it, and then the usual
// write, whose digests have a checksum. A reader that knows nothing of video sees digests.

const videoFormat = 1

// Video says whose frames a file keeps as JPEGs. It has a version of its own, since the rest can be read without it.
type Video struct {
	Format  int      `json:"format"`
	Cameras []string `json:"cameras"`
	Decoder string   `json:"decoder"` // that made the pixels which the systems saw
}

// NewVideo describes this build's video of some cameras. It is nil for none.
func NewVideo(cameras []string) *Video {
	if len(cameras) == 0 {
		return nil
	}
	return &Video{videoFormat, cameras, picture.Decoder()}
}

var frameType = schema.Of(reflect.TypeFor[vision.Frame]())

// frameOf returns a value if it is a frame to be kept.
func (v *Video) frameOf(entity engine.Entity, value reflect.Value) (vision.Frame, bool) {
	if v == nil || value.Type() != reflect.TypeFor[vision.Frame]() || !slices.Contains(v.Cameras, string(entity)) {
		return vision.Frame{}, false
	}
	frame, _ := reflect.TypeAssert[vision.Frame](value)
	return frame, len(frame.JPEG) > 0
}

func appendFrame(dst []byte, frame vision.Frame) []byte {
	return frameType.AppendWith(dst, reflect.ValueOf(frame), schema.Exact, func(dst []byte, array reflect.Value) ([]byte, bool) {
		return fmt.Appendf(dst, `{"kind":"u8","length":%d,"crc32":%d}`, array.Len(), crc32.ChecksumIEEE(array.Bytes())), true
	})
}

// writeVideo writes a value if it is a frame to be kept, and reports whether it was.
func (w *Writer) writeVideo(t *topic, entity engine.Entity, value reflect.Value) bool {
	frame, kept := w.header.Video.frameOf(entity, value)
	if !kept || t.channel == nil {
		return false
	}
	video := panel.Video(string(entity))
	if t.video == nil {
		about := map[string]string{"entity": string(entity), "component": t.channel.Metadata["component"]}
		t.video = &mcap.Channel{Topic: video.Name, Schema: video.Schema, Metadata: about}
	}
	w.showOn(t.video, video, frame)
	w.data, t.last = appendFrame(w.data[:0], frame), lastWrite{}
	w.message(t.channel, w.data)
	return true
}

// withVideo gives a stored snapshot the JPEGs of the frames that it was made from.
func (h *Header) withVideo(stored *Snapshot, s *engine.Snapshot) *Snapshot {
	keep := func(stored []Row, rows []engine.Row) {
		for i, row := range rows {
			if frame, kept := h.Video.frameOf(row.Entity, reflect.ValueOf(row.Value)); kept {
				stored[i].Value, stored[i].JPEG = appendFrame(nil, frame), frame.JPEG
			}
		}
	}
	keep(stored.Rows, s.Rows)
	for component, rows := range s.Past {
		keep(stored.Past[component], rows)
	}
	for i, system := range s.Systems {
		keep(stored.Systems[i].Unread, system.Unread)
	}
	return stored
}

// WithVideo has the values of kept frames carry their JPEGs from now on, for DecodeVideo.
func (r *Reader) WithVideo() {
	r.video.on = r.Header.Video != nil && r.Header.Video.Format <= videoFormat
}

// videoJoiner adds each JPEG to its frame's value, as a last member.
type videoJoiner struct {
	on     bool
	of     Row    // whose image was the last message
	image  []byte // that message
	joined []byte
}

const imageMember = `,"image":`

func (j *videoJoiner) join(m mcap.Message, from source) mcap.Message {
	switch {
	case !j.on:
	case from.kind == "" && from.row.Component != "":
		j.of, j.image = from.row, append(j.image[:0], m.Data...)
	case from.kind == Wrote && from.row.Component == j.of.Component && from.row.Entity == j.of.Entity:
		j.of, j.joined = Row{}, appendJoined(j.joined[:0], m.Data, j.image)
		m.Data = j.joined
	}
	return m
}

func (j *videoJoiner) joinSnapshot(s *Snapshot) {
	join := func(rows []Row) {
		for i, row := range rows {
			if j.on && row.JPEG != nil {
				image := `{"data":"` + base64.StdEncoding.EncodeToString(row.JPEG) + `"}`
				rows[i].Value = appendJoined(nil, row.Value, []byte(image))
			}
		}
	}
	join(s.Rows)
	for _, rows := range s.Past {
		join(rows)
	}
	for _, system := range s.Systems {
		join(system.Unread)
	}
}

func appendJoined(dst, frame, image []byte) []byte {
	dst = append(dst, bytes.TrimSuffix(frame, []byte("}"))...)
	return append(append(append(dst, imageMember...), image...), '}')
}

// HasVideo reports whether the value of a frame, from a Reader WithVideo, carries its JPEG.
func HasVideo(value []byte) bool { return bytes.Contains(value, []byte(imageMember)) }

// ErrOtherPixels says that a JPEG does not decode here to what the robot's systems saw.
var ErrOtherPixels = errors.New("it decodes to other pixels")

// DecodeVideo fills in a frame's JPEG and pixels from such a value.
func DecodeVideo(value []byte, frame *vision.Frame) error {
	var stored struct {
		Pixels, JPEG struct{ Length, CRC32 uint32 }
		Image        struct{ Data []byte }
	}
	if err := json.Unmarshal(value, &stored); err != nil {
		return err
	}
	if crc32.ChecksumIEEE(stored.Image.Data) != stored.JPEG.CRC32 {
		return errors.New("its JPEG does not match its checksum")
	}
	jpeg, err := picture.Open(stored.Image.Data)
	if err != nil {
		return err
	}
	if jpeg.Width != frame.Width || jpeg.Height != frame.Height {
		return errors.New("its JPEG has another size")
	}
	image, err := jpeg.Decode()
	if err != nil {
		return err
	}
	if wasSeen := stored.Pixels.Length > 0; wasSeen && crc32.ChecksumIEEE(image.Pixels) != stored.Pixels.CRC32 {
		return ErrOtherPixels
	}
	frame.Pixels, frame.JPEG = image.Pixels, stored.Image.Data
	return nil
}
