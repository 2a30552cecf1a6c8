package safety

// Request asks for a stop or a lower speed. Any component with these fields can
// be listed under safety.requests, and must then be written again within the
// drive's timeout, on every entity that holds it.
type Request struct {
	Stop     bool    `json:"stop"`
	MaxSpeed float64 `json:"max_speed" unit:"m/s"` // of any wheel; 0 is no limit, and less or NaN is a stop
	Reason   string  `json:"reason"`
}
