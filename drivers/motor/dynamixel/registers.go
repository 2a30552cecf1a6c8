package dynamixel

import (
	"github.com/cognet-robot/cognet/drivers/motor/internal/protocol"
	"github.com/cognet-robot/cognet/drivers/motor/internal/servo"
)

// The control table of the X series. Below dxlTorque it is EEPROM, which
// refuses writes while the torque is on.
const (
	dxlFirmware     = 6
	dxlID           = 7
	dxlDriveMode    = 10
	dxlMode         = 11
	dxlHomingOffset = 20
	dxlPWMLimit     = 36
	dxlSpeedLimit   = 44
	dxlMaxPosition  = 48
	dxlMinPosition  = 52
	dxlShutdown     = 63 // the errors that cut the torque
	dxlTorque       = 64
	dxlReplyLevel   = 68
	dxlErrors       = 70
	dxlWatchdog     = 98
	dxlGoalPWM      = 100
	dxlGoalSpeed    = 104
	dxlProfileAccel = 108
	dxlProfileSpeed = 112
	dxlGoalPosition = 116
	dxlPWM          = 124
	dxlCurrent      = 126
	dxlSpeed        = 128
	dxlPosition     = 132
	dxlVoltage      = 144
	dxlTemperature  = 146

	dxlPingSize     = 3
	dxlSettingsSize = dxlErrors + 1
	dxlStateSize    = dxlTemperature + 1 - dxlWatchdog

	dxlTimedProfile  = 1 << 2 // in dxlDriveMode
	dxlTripped       = 0xFF   // in dxlWatchdog
	dxlFirstWatchdog = 38     // firmware
	dxlSpeedUnit     = 0.229 * servo.Turn / 60
	dxlLargestOffset = 1024  // single-turn position mode ignores a larger dxlHomingOffset
	dxlShortestMove  = 20    // ms: a timed move from a reading of that age is then never much too fast
	dxlLongestMove   = 32737 // ms

	// Position modes beside the single-turn one.
	dxlExtendedPosition = 4
	dxlCurrentPosition  = 5 // within a current limit, as for a gripper
)

var dxlModes = map[protocol.Mode]byte{protocol.Velocity: 1, protocol.Position: 3, protocol.Duty: 16}

var dxlFlags = protocol.Flags{0: "input voltage", 2: "overheating", 3: "encoder fault", 4: "electrical fault", 5: "overload"}
