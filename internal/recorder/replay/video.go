package replay

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/host/picture"
	"github.com/cognet-robot/cognet/internal/recorder/recording"
	"github.com/cognet-robot/cognet/types/vision"
)

// Decoder is the reason for a system whose recorded video does not give, in this build, the pixels that it saw.
const Decoder Reason = "decoder"

// lostVideo says why a replay no longer has the pixels of a component of frames.
type lostVideo struct {
	component string
	Omission
}

// decodeVideo gives a frame the pixels that were kept of it, if anything will look
// at them. It is false if the value has only digests to offer.
func (p *replayer) decodeVideo(c *component, entity recording.Entity, data []byte, value any) bool {
	frame, isFrame := value.(*vision.Frame)
	if !isFrame || p.lostVideo != nil || !recording.HasVideo(data) {
		return false
	}
	if !p.needsPixels(c) {
		return true
	}
	err := recording.DecodeVideo(data, frame)
	if err != nil {
		p.loseVideo(c, fmt.Sprintf("frame %d of %s", frame.Sequence, entity), err)
	}
	return err == nil
}

// needsPixels keeps a replay that runs no perception from decoding every frame.
func (p *replayer) needsPixels(c *component) bool {
	for _, own := range p.own { // one of them may yet be added live
		d := own.definition
		if takes(d, c.Name) && !isPreviewEncoder(d) && (p.program.Rerun != nil || recording.Reruns(&d)) {
			return true
		}
	}
	return p.program.AfterTick != nil || slices.ContainsFunc(c.ReadBy, func(name string) bool { return !p.systems[name].standIn })
}

func takes(d engine.Definition, component string) bool {
	return slices.Contains(slices.Concat(d.Reads, d.Recalls, d.Streams), component)
}

// loseVideo stops running the readers of frames, which would otherwise be blamed for what the decoder did.
func (p *replayer) loseVideo(c *component, frame string, cause error) {
	lost := Omission{Why: fmt.Sprintf("%s cannot be decoded: %v", frame, cause), Fix: "replay with the build that made the recording"}
	if errors.Is(cause, recording.ErrOtherPixels) {
		lost.Why = fmt.Sprintf("this build's JPEG decoder (%s, %s/%s) gives other pixels for %s than the robot's did (%s, %s)",
			picture.Decoder(), runtime.GOOS, runtime.GOARCH, frame, p.header.Video.Decoder, p.header.Platform)
		lost.Fix += ", on the same kind of CPU"
	}
	p.lostVideo = &lostVideo{c.Name, lost}
	for _, name := range c.ReadBy {
		if s := p.systems[name]; !s.standIn || p.offTick[name] != nil {
			p.standIn(s, Decoder, lost.Why)
		}
	}
}

// explainVideo says why a system was not run, if that was for want of the pixels that it saw.
func (p *replayer) explainVideo(s StandIn) (Omission, bool) {
	if lost := p.lostVideo; lost != nil && (s.Reason == Decoder || s.Reason == Digest && s.Detail == lost.component) {
		return lost.Omission, true
	}
	return Omission{}, false
}
