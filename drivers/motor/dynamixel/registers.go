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
	dxlPWMLimit     = 36
	dxlSpeedLimit   = 44
	dxlMaxPosition  = 48
	dxlMinPosition  = 52
	dxlTorque       = 64
	dxlReplyLevel   = 68
	dxlErrors       = 70
	dxlWatchdog     = 98
	dxlGoalPWM      = 100
	dxlGoalSpeed    = 104
	dxlProfileAccel = 108
	dxlProfileSpeed = 112
	dxlGoalPosition = 116
	dxlCurrent      = 126
	dxlSpeed        = 128
	dxlPosition     = 132
	dxlVoltage      = 144
	dxlTemperature  = 146

	dxlSettingsSize = dxlErrors + 1
	dxlStateSize    = dxlTemperature + 1 - dxlWatchdog

	dxlTimedProfile  = 1 << 2 // in dxlDriveMode
	dxlTripped       = 0xFF   // in dxlWatchdog
	dxlFirstWatchdog = 38     // firmware
	dxlSpeedUnit     = 0.229 * servo.Turn / 60
)

var dxlModes = map[protocol.Mode]byte{protocol.Velocity: 1, protocol.Position: 3, protocol.Duty: 16}

var dxlFlags = protocol.Flags{0: "input voltage", 2: "overheating", 3: "encoder fault", 4: "electrical fault", 5: "overload"}

// dxlModels names the common servos. Those with no current unit report load
// in its place.
var dxlModels = map[uint16]struct {
	name    string
	ampUnit float64
}{
	1020: {"XM430-W350", 0.00269}, 1030: {"XM430-W210", 0.00269}, 1060: {"XL430-W250", 0}, 1070: {"XC430-W150", 0},
	1120: {"XM540-W270", 0.00269}, 1190: {"XL330-M077", 0.001}, 1200: {"XL330-M288", 0.001},
}
