package control

import (
	"cmp"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/internal/logic/geometry"
	"github.com/cognet-robot/cognet/internal/logic/unattended"
	"github.com/cognet-robot/cognet/types/safety"
)

// maxReason is how many bytes of a request's reason are passed on.
const maxReason = 200

// requests are the components of safety.requests. They are recalled, and so heard one
// tick late, in order that their writers may read the status and the twist.
type requests struct {
	Listed  engine.RecallsListed
	readers []alike.Reader[safety.Request]
	timeout time.Duration
	texts   *[3]reasonText // one for each reason in a demand
}

// demand is what all the requests come to. A reason is empty if there is none.
type demand struct {
	stop      string  // one asks for a stop
	silent    string  // one is not being written
	maxSpeed  float64 // 0 is no limit
	slowedFor string
}

// requestReason is one request's reason, and where it came from.
type requestReason struct {
	component string
	entity    engine.Entity
	reason    string
}

func newRequests(s Settings) requests {
	var defaults DriveConfig
	defaults.SetDefaults()
	r := requests{timeout: cmp.Or(s.Drive, &defaults).Timeout, texts: new([3]reasonText)}
	if s.Safety.Requests != nil {
		for _, name := range *s.Safety.Requests {
			r.Listed.Components = append(r.Listed.Components, engine.Component{Name: name})
		}
	}
	r.readers = make([]alike.Reader[safety.Request], len(r.Listed.Components))
	return r
}

func (r requests) gather() (d demand) {
	var stop, silent, slow requestReason
	for i := range r.readers {
		table := r.Listed.Table(i)
		name := table.Component().Name
		if table.Len() == 0 {
			silent = cmp.Or(silent, requestReason{name, engine.Self, unattended.NotWritten})
		}
		for row := range table.Len() {
			request, err := r.readers[i].Row(table, row)
			from := table.Entity(row)
			switch usable := request.MaxSpeed >= 0; {
			case err != nil:
				stop = cmp.Or(stop, requestReason{name, from, "it no longer has the fields of a request"})
			case r.Listed.Age(i, row) >= r.timeout:
				silent = cmp.Or(silent, requestReason{name, from, "it has fallen silent"})
			case request.Stop:
				stop = cmp.Or(stop, requestReason{name, from, cmp.Or(request.Reason, "it asks for a stop")})
			case !usable:
				stop = cmp.Or(stop, requestReason{name, from, "its max_speed is negative or not a number"})
			case request.MaxSpeed > 0 && geometry.Finite(request.MaxSpeed) && (d.maxSpeed == 0 || request.MaxSpeed < d.maxSpeed):
				d.maxSpeed, slow = request.MaxSpeed, requestReason{name, from, cmp.Or(request.Reason, "it asks for a lower speed")}
			}
		}
	}
	d.stop, d.silent, d.slowedFor = r.texts[0].of(stop), r.texts[1].of(silent), r.texts[2].of(slow)
	return d
}

// reasonText keeps the text of the last requestReason, so that a reason which lasts does not allocate on every tick.
type reasonText struct {
	last requestReason
	text string
}

// of returns a text such as "cliff/request: a drop ahead", which is empty for a zero requestReason.
func (w *reasonText) of(s requestReason) string {
	if s == (requestReason{}) {
		return ""
	}
	if s != w.last {
		w.last = s
		w.text = s.component + ": " + strings.ToValidUTF8(s.reason[:min(len(s.reason), maxReason)], "")
		if s.entity != engine.Self {
			w.text = string(s.entity) + "/" + w.text
		}
	}
	return w.text
}
