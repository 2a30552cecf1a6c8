package input

import "time"

// drivingLasts is how long after a command its sender counts as driving.
const drivingLasts = 2 * time.Second

// drivers remembers the latest few origins of a person's commands, so that two
// people who drive at once can be told of each other.
type drivers [8]struct {
	origin string
	until  time.Duration
}

// note takes an entry that was applied. A new origin takes the place of the oldest.
func (d *drivers) note(e *entry, now time.Duration) {
	if !e.sets("drive/teleop") && !e.sets("joint/goal") {
		return
	}
	place := 0
	for i := range d {
		if d[i].origin == e.Origin {
			place = i
			break
		}
		if d[i].until < d[place].until {
			place = i
		}
	}
	d[place].origin, d[place].until = e.Origin, now+drivingLasts
}

// Drivers returns the origins of the drive/teleop and joint/goal commands that were
// obeyed in the last two seconds, and eight at most. Like Apply, it is for the loop's goroutine.
func (q *Queue) Drivers() (origins []string) {
	now := q.options.Now()
	for _, driver := range q.history.drivers {
		if now < driver.until {
			origins = append(origins, driver.origin)
		}
	}
	return origins
}
