// Package radio lets the driver of a wireless device tell the supervisor that its link is down.
package radio

// OutOfReach is an error from a Poll whose radio link is down. The device is lost
// but stays open, so that nothing is missed of what it says on its return.
type OutOfReach string

func (e OutOfReach) Error() string { return string(e) }
