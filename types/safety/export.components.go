// Package safety holds the components that stop the robot and say why.
package safety

// Exports lists the components that leave the robot by default.
var Exports = []any{Stop{}, Auto{}, Status{}, Button{}}

// Stop asks for a stop, or for its release, on the entity "self". A stop
// latches: only Engaged false, written once no cause remains, clears it.
type Stop struct {
	Engaged bool `json:"engaged" required:"true"`
}

// Auto lets the robot's own logic move it, on the entity "self". After any
// stop it must be enabled afresh.
type Auto struct {
	Enabled bool `json:"enabled"`
}

// Status is the guard's verdict for this tick, on the entity "self".
type Status struct {
	Stopped  bool   `json:"stopped"`
	Reason   string `json:"reason"`
	Latched  bool   `json:"latched"`                // the stop lasts until it is cleared, and survives a restart
	Auto     bool   `json:"auto"`                   // drive/auto and joint/auto are obeyed
	Since    uint64 `json:"since"`                  // the tick on which the last stop ended; only later commands count
	LastStop string `json:"last_stop" added:"true"` // the cause of the latest stop, kept after it ends
	AutoOff  string `json:"auto_off" added:"true"`  // why auto was last turned off or refused, kept after it is on again
	// HoldingBack says why avoid is slowing or refusing the commanded motion, if it is.
	HoldingBack string `json:"holding_back" added:"true"`
	// MaxSpeed is the lowest speed that a request allows, or 0 for no limit, and SlowedFor is that request's reason.
	MaxSpeed  float64 `json:"max_speed" unit:"m/s" added:"true"`
	SlowedFor string  `json:"slowed_for" added:"true"`
}

// Button is a physical stop button, on the entity of its key. A cut wire reads
// as pressed.
type Button struct {
	Pressed bool `json:"pressed"`
}
