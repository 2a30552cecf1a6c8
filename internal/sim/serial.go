package sim

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/hil/emulate"
)

// splitGap is shorter than any protocol's timeout, so a split reply must still be understood.
const splitGap = 3 * time.Millisecond

// socket is a port that the config names, and what is behind it.
type socket struct {
	key  string
	line *emulate.Line // nil for a real device

	// For a real device.
	filter    *emulate.LineFilter
	unplugged atomic.Bool
	pulls     atomic.Int64 // a port from before an unplug stays dead
}

func (r *Rig) addLine(key, path string, device emulate.SerialDevice) *emulate.Line {
	line := emulate.NewLine(r.options.Clock, device, r.seed(key))
	r.lines[key], r.ports[path] = line, &socket{key: key, line: line}
	r.offer(key, wireFaults(line))
	r.offer(key, map[string]Switch{
		"reset": once(line.Reset),
		"unplug": func(on bool, _ float64) error {
			if !on {
				return line.Replug()
			}
			line.Unplug()
			return nil
		},
	})
	return line
}

func (r *Rig) addRealPort(key, path string) {
	s := &socket{key: key, filter: emulate.NewLineFilter(r.seed(key))}
	r.ports[path] = s
	r.offer(key, wireFaults(s.filter))
	r.offer(key, map[string]Switch{"unplug": between(
		func() { s.unplugged.Store(true); s.pulls.Add(1) },
		func() { s.unplugged.Store(false) },
	)})
}

// wire is an emulated line, the filter on a real one, or a CAN node's cable.
type wire interface {
	Faults() emulate.LineFaults
	SetFaults(emulate.LineFaults)
}

func wireFaults(w wire) map[string]Switch {
	switches := map[string]Switch{}
	for kind, set := range map[string]func(f *emulate.LineFaults, amount float64){
		"corrupt": func(f *emulate.LineFaults, rate float64) { f.Corrupt, f.Garble = rate, rate },
		"drop":    func(f *emulate.LineFaults, rate float64) { f.Drop = rate },
		"noise":   func(f *emulate.LineFaults, rate float64) { f.Noise = rate },
		"delay":   func(f *emulate.LineFaults, seconds float64) { f.Delay = time.Duration(seconds * float64(time.Second)) },
	} {
		switches[kind] = func(on bool, amount float64) error {
			if !on {
				amount = 0
			}
			faults := w.Faults()
			set(&faults, amount)
			w.SetFaults(faults)
			return nil
		}
	}
	for kind, set := range map[string]func(f *emulate.LineFaults, on bool){
		"silence": func(f *emulate.LineFaults, on bool) { f.Silent = on },
		"mute":    func(f *emulate.LineFaults, on bool) { f.Mute = on },
		"echo":    func(f *emulate.LineFaults, on bool) { f.Echo = on },
		"split": func(f *emulate.LineFaults, on bool) {
			if f.Split = 0; on {
				f.Split = splitGap
			}
		},
	} {
		switches[kind] = Toggle(func(on bool) {
			faults := w.Faults()
			set(&faults, on)
			w.SetFaults(faults)
		})
	}
	return switches
}

// Serial implements drivers.Buses.
func (p *process) Serial(path string, baud int) (drivers.Port, error) {
	return p.rig.openSerial(path, baud, &p.life.Load().ended)
}

func (r *Rig) openSerial(path string, baud int, severed *atomic.Bool) (drivers.Port, error) {
	s := r.ports[path]
	if s == nil && !r.hasRealSensor() {
		return nil, notEmulated(path)
	} else if s == nil {
		s = &socket{}
	}
	p := &proxy{rig: r, socket: s, severed: severed, pulls: s.pulls.Load(), timeout: time.Hour}
	var err error
	switch {
	case p.dead():
		return nil, fmt.Errorf("%s: %w", path, errSevered)
	case s.line == nil:
		p.Port, err = r.options.Buses.Serial(path, baud)
	case r.options.InMemory:
		p.Port, err = s.line.Open(baud)
	default:
		p.Port, err = r.options.Buses.Serial(r.link(s.key), baud)
		p.onPTY = true
	}
	if err != nil {
		return nil, err
	}
	if p.onPTY {
		s.line.SetDTR(true) // as Linux does for a real port
	}
	return p, nil
}
