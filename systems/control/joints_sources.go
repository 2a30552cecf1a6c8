package control

import (
	"slices"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/alike"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

// staleLeader is the age at which a leader's position is no longer followed.
const staleLeader = 250 * time.Millisecond

// longestMove is the most that a goal's duration counts for, in seconds.
const longestMove = 3600

type sourceKind int

const (
	noSource sourceKind = iota
	fromPerson
	fromTrajectory
	fromLeader
	fromAuto   // joint/auto where no sources are listed, which lasts
	fromListed // a component, whose commands go stale
)

// jointSource is one place in the ranking. Its index there is its rank.
type jointSource struct {
	kind   sourceKind
	name   string
	listed int // its index in arm.Listed
	reader *alike.Reader[joint.Auto]
}

// rankSources returns the ranking, and the components that it reads by name.
func rankSources(names []string) (ranked []jointSource, listed []engine.Component) {
	ranked = []jointSource{{kind: noSource}, {kind: fromPerson, name: "joint/goal"}}
	if !slices.Contains(names, trajectorySource) {
		ranked = append(ranked, jointSource{kind: fromTrajectory, name: trajectorySource})
	}
	if len(names) == 0 {
		return append(ranked, jointSource{kind: fromLeader, name: leaderSource}, jointSource{kind: fromAuto, name: "joint/auto"}), nil
	}
	for _, name := range names {
		source := jointSource{name: name}
		switch name {
		case leaderSource:
			source.kind = fromLeader
		case trajectorySource:
			source.kind = fromTrajectory
		default:
			source.kind, source.listed, source.reader = fromListed, len(listed), new(alike.Reader[joint.Auto])
			listed = append(listed, engine.Component{Name: name})
		}
		ranked = append(ranked, source)
	}
	return ranked, listed
}

// order is what the source in charge of a joint asks for.
type order struct {
	joint.Auto
	rank int
	at   time.Duration // when it was given
}

// choose returns the order of the best source that has one for a joint. It
// passes over the trajectory unless that is playing.
func (s *arm) choose(j *armJoint, status safety.Status, now time.Duration, playing bool) (order, error) {
	if goal, ok := sinceStop(s.Goals, j.Key, status); ok {
		stamp, _ := s.Goals.Stamp(j.Key)
		return order{joint.Auto(goal), int(fromPerson), stamp.Time}, nil
	}
	if !status.Auto { // a leader needs it too, or the arm would leap to it as soon as a stop ended
		return order{}, nil
	}
	for rank, source := range s.sources {
		o, ok := order{rank: rank}, false
		switch source.kind {
		case fromTrajectory:
			ok = playing && j.column >= 0
		case fromLeader:
			leader, _ := s.States.Get(j.Follows)
			stamp, read := s.States.Stamp(j.Follows)
			o.Position, o.at, ok = leader.Position, stamp.Time, read && now-stamp.Time < staleLeader
		case fromAuto:
			stamp, written := s.Auto.Stamp(j.Key)
			o.Auto, _ = s.Auto.Get(j.Key)
			o.at, ok = stamp.Time, written && j.Follows == "" && j.counts(stamp, status)
		case fromListed:
			var err error
			if ok, err = s.readListed(&o, j, status, now); err != nil {
				return order{}, err
			}
		case noSource, fromPerson:
		}
		if ok {
			return o, nil
		}
	}
	return order{}, nil
}

// readListed fills in the order of the source that has its rank, and reports whether that is fresh.
func (s *arm) readListed(o *order, j *armJoint, status safety.Status, now time.Duration) (fresh bool, err error) {
	source := s.sources[o.rank]
	table := s.Listed.Table(source.listed)
	row, written := table.Find(j.Key)
	if !written || !j.counts(table.Stamp(row), status) {
		return false, nil
	}
	if o.Auto, err = source.reader.Row(table, row); err != nil {
		return false, err
	}
	o.at = table.Stamp(row).Time
	timeout := s.timeout.Seconds()
	if c := &j.course; c.Rank == o.rank && c.Move.Length > 0 && c.Move.Left(now) > -timeout { // the limits may have made it longer
		return true, nil
	}
	if o.Duration > 0 {
		timeout += min(o.Duration, longestMove)
	}
	return (now - o.at).Seconds() < timeout, nil
}

// counts reports whether a command was made after the last stop, and not before the joint was
// handed back.
func (j *armJoint) counts(stamp engine.Stamp, status safety.Status) bool {
	return madeSinceStop(stamp, status) && alike.MadeAt(stamp) >= j.course.Since
}

// nameOf returns the full name of the source that has a rank.
func (s *arm) nameOf(rank int) string {
	if source := s.sources[rank]; source.kind == fromListed {
		return s.Listed.Table(source.listed).Component().Name
	}
	return s.sources[rank].name
}
