package feetech

import "github.com/cognet-robot/cognet/drivers/motor/internal/protocol"

// The control table of the STS series. Below stsTorque it is EEPROM, and a
// write there outlasts the power only while stsLock is zero.
const (
	stsByteOrder         = 2
	stsModel             = 3 // the series, then the model within it
	stsID                = 5
	stsMinPosition       = 9
	stsMaxPosition       = 11
	stsMaxTorque         = 16
	stsPhase             = 18
	stsResolution        = 30
	stsMode              = 33
	stsTorque            = 40
	stsAcceleration      = 41
	stsGoalPosition      = 42
	stsGoalPWM           = 44
	stsGoalSpeed         = 46
	stsTorqueLimit       = 48
	stsLock              = 55
	stsPosition          = 56
	stsSpeed             = 58
	stsLoad              = 60
	stsVoltage           = 62
	stsTemperature       = 63
	stsSetpoint          = 67 // how far the servo's ramp has got on its way to the goal
	stsCurrent           = 69
	stsAccelerationLimit = 85 // then its multiplier, for when stsAcceleration is zero

	stsIdentitySize = stsID
	stsTableSize    = stsCurrent + 2
	stsStateSize    = stsTableSize - stsTorque

	stsFineSpeed = 1 << 2 // in stsPhase: speeds are in counts/s, not fifties
	stsMultiTurn = 1 << 4 // in stsPhase: the position includes whole turns

	sts3215             = 777  // in stsModel
	sts3215TopSpeed     = 3400 // counts/s: the 50 rpm that it is rated for without a load
	stsFullPWM          = 1000
	stsAmpUnit          = 0.0065
	stsAccelerationUnit = 100 // counts/s²
	// stsTopAcceleration is what we ask for. The servo keeps no more than its
	// stsAccelerationLimit, and never the zero of power-on, which so shows a restart.
	stsTopAcceleration = 254
)

// stsResetTurns is the instruction that brings a servo's count into one turn.
const stsResetTurns = 0x0A

var stsModes = map[protocol.Mode]byte{protocol.Position: 0, protocol.Velocity: 1, protocol.Duty: 2}

var stsFlags = protocol.Flags{0: "input voltage", 1: "encoder fault", 2: "overheating", 3: "overcurrent", 5: "overload"}
