package avoid

import (
	"math"

	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const unseenReason = "no sensor sees where the robot is heading"

// crawl is the speed, in m/s, below which a body that nears an obstacle has arrived. The speed would otherwise
// only tend to zero, and a motor with a dead band gets power for any speed at all.
const crawl = 0.001

// reasons are one sensor's, ready made so that no tick allocates.
type reasons struct{ sees, saw, silent string }

func reasonsOf(s Sensor) *reasons {
	key := string(s.Key)
	return &reasons{
		sees:   key + " sees something in the way",
		saw:    key + " saw something in the way before it lost sight of it",
		silent: key + " has no current reading, so the way is unseen",
	}
}

// cause is why a motion is held back. It is zero if nothing holds it back.
type cause struct {
	reason   string
	obstacle bool
	at       point // of the obstacle, in the body's axes
}

// verdict rounds the obstacle's place, so that the body's own motion does not change it on every tick.
func (c cause) verdict(pose body.Pose) Verdict {
	if !c.obstacle {
		return Verdict{Reason: c.reason}
	}
	at := frame{point{pose.X, pose.Y}, pose.Heading}.carry(c.at)
	return Verdict{Reason: c.reason, Obstacle: true, X: math.Round(100*at.x) / 100, Y: math.Round(100*at.y) / 100}
}

// allowedShare returns the share of a motion's speed that is safe, and the cause if that is not all of it.
func (s system) allowedShare(t drive.Twist) (share float64, why cause) {
	p := newPath(s.config, s.body, t, s.fastest(t))
	if p.speed == 0 { // it stands, or is round and turns on the spot
		return 1, cause{}
	}
	share, why.reason = s.shareOfSight(p)
	free := room{until: p.stop()}
	for i := range s.views {
		v := &s.views[i]
		free = v.freeUntil(free, p)
		if allowed := p.shareFor(free.until); allowed < share {
			share, why = allowed, cause{v.reasons.saw, true, free.obstacle}
			if v.current {
				why.reason = v.reasons.sees
			}
		}
		free = v.freeOfHidden(free, p)
		if allowed := p.shareFor(free.until); allowed < share {
			share, why = allowed, cause{v.reasons.saw, true, free.obstacle}
		}
	}
	if free.until < p.stop() && p.shareFor(free.until)*p.speed < crawl {
		share = 0
	}
	return share, why
}

// shareOfSight slows each corner of the body until it can stop within what the
// sensors see of its way, but not below the speed that is allowed into the unseen.
// Its way is both where it heads now, and where it will after half of the stop.
func (s system) shareOfSight(p path) (share float64, reason string) {
	share = 1
	bend := max(-math.Pi/2, min(p.turn*p.stop()/2, math.Pi/2))
	for _, corner := range p.body.corners {
		velocity := p.velocityOf(corner)
		speed := velocity.length()
		if speed <= s.config.UnseenSpeed {
			continue
		}
		bearing := velocity.bearing()
		sight := min(s.reach(corner, bearing), s.reach(corner, bearing+bend))
		allowed := max(s.config.UnseenSpeed/speed, p.shareFor(max(sight-p.margin, 0)/speed))
		share = min(share, allowed)
	}
	if share == 1 {
		return 1, ""
	}
	for i := range s.views {
		if v := &s.views[i]; !v.current {
			return share, v.reasons.silent
		}
	}
	return share, unseenReason
}

// reach is the furthest beyond a corner that any sensor sees in a direction.
func (s system) reach(corner point, bearing float64) (furthest float64) {
	along := point{1, 0}.turned(bearing)
	for i := range s.views {
		v := &s.views[i]
		behind := corner.minus(v.latest.carry(v.Mount.at())).dot(along) + s.body.radius
		furthest = max(furthest, v.reach(bearing)-max(behind, 0))
	}
	return furthest
}
