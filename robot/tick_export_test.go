package robot

import "time"

// SetTicking is what the coordinator's start and stop do, for tests on a virtual clock.
func (r *Robot) SetTicking(ticking bool, period time.Duration) error {
	return r.loop.setTicking(ticking, period)
}
