// Package guardian stops motors that have no watchdog when cognet dies or
// freezes. It knows a controller only by its key, and nothing of buses.
//
// Inside cognet, each driver keeps a [Pulse], and a [Keeper] sends them all as
// one heartbeat to a guardian, which it replaces if need be. The guardian is a
// second process ([Spawn], [Serve]) or, in a scenario, a task ([Simulation]).
// Both run the code in watch.go.
package guardian

import "time"

// beatEvery is how often a heartbeat is sent, and how often the guardian looks for one.
const beatEvery = 20 * time.Millisecond

// The first byte of a message says what it is.
const (
	heartbeat = 'B' // to the guardian, followed by a state for each controller
	takeOver  = 'T' // to the guardian: cognet is shutting down, and could not confirm a stop
	answer    = 'A' // from the guardian, for each heartbeat
)

// The states of a controller in a heartbeat.
const (
	parked = 'p' // its motors are known to be still
	moving = 'm' // they may be turning
	stuck  = '!' // they may be turning, and its driver is overdue: this counts as no heartbeat
)

// conn is one end of the connection between cognet and its guardian.
type conn interface {
	// send never blocks. A message that finds no room is lost.
	send(message []byte)
	// receive waits for a message, which is good until the next call. It returns
	// nil if none came in time, and an error once the other end has gone.
	receive(wait time.Duration) ([]byte, error)
}

// Guardian is a guardian that has been started, as cognet sees it.
type Guardian interface {
	conn
	// end removes it, without its taking that for cognet's death.
	end()
}
