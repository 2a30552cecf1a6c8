package waveshare

import (
	"math"
	"strconv"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/geometry"
)

// Two commands are never sent. T 0 looks like a stop, but one firmware ignores it
// and the other drops a fitted arm. A speed sent with T 13 can escape the heartbeat.
const (
	askReport    = `{"T":130}` + "\n"
	askIMU       = `{"T":126}` + "\n"
	listBootFile = `{"T":602}` + "\n"
	// askTrim has values, which the firmware caps at 1, because it is one flipped bit from T 138.
	askTrim = `{"T":139,"L":2,"R":2}` + "\n"

	// None of these is saved: each lasts until the board restarts.
	echoOff     = `{"T":143,"cmd":0}` + "\n"
	espNowOff   = `{"T":301,"mode":0}` + "\n"
	noTrim      = `{"T":138,"L":1,"R":1}` + "\n"
	reportsOn   = `{"T":131,"cmd":1}` + "\n"
	setInterval = `{"T":142,"cmd":%d}` + "\n"
	runBootStep = `{"T":241,"name":"boot","stepNum":%d}` + "\n"

	// zero is a 0 that no flipped bit turns into another number, as one would set a parked robot going.
	zero = "0e-99"

	// stopLines works on either firmware in any state. The line feed ends a line that
	// a crash cut short. A speed of zero trusts the encoders, so the power is cut too.
	stopLines = "\n" + `{"T":1,"L":0,"R":0}` + "\n" + `{"T":11,"L":` + zero + `,"R":` + zero + "}\n"
)

const (
	// topSpeed is in m/s. Given more, the firmware keeps its old speed and feeds its heartbeat.
	topSpeed = 2
	fullPWM  = 255
)

// appendHeartbeat sets the silence after which the board stops.
func appendHeartbeat(line []byte, after time.Duration) []byte {
	line = strconv.AppendInt(append(line, `{"T":136,"cmd":`...), after.Milliseconds(), 10)
	return append(line, "}\n"...)
}

// appendSpeeds takes m/s, left then right. It is only for the ROS firmware: the
// General one takes the same command as a duty.
func appendSpeeds(line []byte, speeds [2]float64) []byte {
	return appendSides(append(line, `{"T":1`...), speeds, topSpeed, 1000)
}

// appendDuties takes shares of full power. Unlike T 1, T 11 means the same on
// every firmware and chassis, and no trim scales it.
func appendDuties(line []byte, duties [2]float64) []byte {
	return appendSides(append(line, `{"T":11`...), [2]float64{duties[0] * fullPWM, duties[1] * fullPWM}, fullPWM, 1)
}

// appendSides ends a command with two values, each within a limit and rounded to so many steps a unit.
func appendSides(line []byte, values [2]float64, limit, steps float64) []byte {
	for side, key := range [2]string{`,"L":`, `,"R":`} {
		line = append(line, key...)
		value := math.Round(geometry.Clamp(values[side], limit)*steps) / steps
		if value == 0 || math.IsNaN(value) {
			line = append(line, zero...)
		} else {
			line = strconv.AppendFloat(line, value, 'f', -1, 64)
		}
	}
	return append(line, "}\n"...)
}
