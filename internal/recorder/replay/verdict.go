package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/engine"
)

// isPreviewEncoder picks the system that is never run again: nothing steers by its
// pictures, and their bytes depend on the build's JPEG library.
func isPreviewEncoder(d engine.Definition) bool {
	return d.Name == "camera/encode" && slices.Equal(d.Writes, []string{"vision/preview"})
}

// noteRuns is called before the world loses any system, and with it the count of its runs.
func (p *replayer) noteRuns() {
	if p.replayWorld == nil {
		return
	}
	for _, info := range p.world.Systems() {
		p.ran[info.Name] = p.ran[info.Name] || info.Stats.Runs > 0
	}
}

// conclude says what was run, and what was not.
func (p *replayer) conclude() {
	r := &p.report
	p.noteRuns()
	for _, name := range slices.Sorted(maps.Keys(p.counts)) {
		count := p.counts[name]
		if count.Compared > 0 {
			r.Runs, p.ran[name] = append(r.Runs, *count), true
		} else if p.rerun[name] && p.halted == "" {
			p.rerun[name], p.advice[name] = false, neverAnswered(count)
			r.StandIns = append(r.StandIns, StandIn{System: name, Reason: scheduleReason(p.definitions[name].Schedule), From: p.next - r.Ticks})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.rerun)) {
		if p.rerun[name] {
			r.Rerun = append(r.Rerun, name)
		}
		if p.rerun[name] && !p.ran[name] && p.halted == "" {
			r.NeverDue = append(r.NeverDue, name)
		}
	}
	for _, s := range r.StandIns {
		if s.Reason != Sensor && s.Reason != Actuator && !isPreviewEncoder(p.definitions[s.System]) {
			omission := p.explain(s)
			omission.System = s.System
			r.Partial = append(r.Partial, omission)
		}
	}
	r.Partial = append(r.Partial, p.missingTicks()...)
	r.Identical, r.Complete = r.Difference == nil, len(r.Partial) == 0
}

func neverAnswered(count *RunCount) Omission {
	if count.AsRecorded == 0 {
		return Omission{Why: "the file holds no finished run of it", Fix: "record a run in which it is triggered, and answers"}
	}
	return Omission{
		Why: fmt.Sprintf("each of its %d runs timed out, had no worker or began before the file", count.AsRecorded),
		Fix: "see cognet debug failures, and record a run in which it answers",
	}
}

const ownProgram = "replay with the program that made the recording"

// explain says why a stand-in was needed, and all that it would take to run its system.
func (p *replayer) explain(s StandIn) Omission {
	if omission, ok := p.explainVideo(s); ok {
		return omission
	}
	recorded, isRecorded := p.definitions[s.System]
	omission, advised := p.advice[s.System]
	_, isOwn := p.own[s.System]
	switch {
	case advised:
	case s.Reason == Digest:
		return Omission{Why: fmt.Sprintf("from tick %d it read %s, of which the file has only a digest", s.From, s.Detail), Fix: recordInFull(s.Detail)}
	case s.Reason == Missing && s.Detail != "":
		return Omission{Why: s.Detail, Fix: ownProgram}
	case isOwn && (!isRecorded || !besideTick(recorded)):
		return Omission{Why: "it runs beside the tick, and the file has no such runs of it", Fix: "record again"}
	case isOwn:
		omission = Omission{Why: "it ran beside the tick", Fix: "add --rerun"}
	case p.wasRegistered(recorded):
		omission = Omission{Why: "it was registered through the API, so no file is known for it", Fix: "use --rerun and a --config that lists its file under workers.start"}
	case besideTick(recorded) && p.program.Rerun == nil:
		omission = Omission{Why: "this program does not have it", Fix: ownProgram + ", and add --rerun"}
	default:
		omission = Omission{Why: "this program does not have it", Fix: ownProgram}
	}
	digested := slices.DeleteFunc(slices.Concat(recorded.Reads, recorded.Streams), func(name string) bool { return !p.digested[name] })
	if len(digested) > 0 {
		names := strings.Join(slices.Compact(digested), " and ")
		omission.Why += ", and the file has only a digest of its " + names
		omission.Fix = strings.TrimSuffix(recordInFull(names)+", then "+omission.Fix, ", then ")
	}
	return omission
}

func recordInFull(component string) string {
	if component == "vision/frame" {
		return "record again with every camera under record.video"
	}
	return "record again with " + component + " under record.full"
}

func (p *replayer) wasRegistered(d engine.Definition) bool {
	return d.Async && !slices.Contains(p.header.Started, d.Name)
}

// lacks reports whether it is for want of code or a service that a system cannot be run again.
func (p *replayer) lacks(name string) bool {
	_, isOwn := p.own[name]
	_, advised := p.advice[name]
	d := p.definitions[name]
	return p.missing[name] != "" || slices.Contains(p.program.Rerun.NotFound, name) ||
		!isOwn && !advised && !p.wasRegistered(d) && !isPreviewEncoder(d)
}

func (p *replayer) missingTicks() (omissions []Omission) {
	r := &p.report
	if len(r.Gaps) > 0 {
		var ticks uint64
		for _, gap := range r.Gaps {
			ticks += gap.Last - gap.First + 1
		}
		omissions = append(omissions, Omission{
			Why: fmt.Sprintf("%d ticks were not recorded, the first at %d (%s)", ticks, r.Gaps[0].First, r.Gaps[0].Cause),
			Fix: "remove that cause, and record again",
		})
	}
	switch {
	case p.halted != "":
		omissions = append(omissions, Omission{Why: p.halted, Fix: "if it only needs longer on this machine, use --set workers.hang_limit=1m"})
	case r.Damage != "":
		omissions = append(omissions, Omission{
			Why: fmt.Sprintf("the file is unfinished or damaged after tick %d", max(p.next, 1)-1),
			Fix: "stop the robot if it is still writing it, or have cognet debug repair make a whole file of the good part",
		})
	case r.Ticks == 0:
		omissions = append(omissions, Omission{Why: "the file holds no ticks", Fix: "replay another"})
	}
	return omissions
}
