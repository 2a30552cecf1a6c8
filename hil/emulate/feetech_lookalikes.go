package emulate

// Other servos have the STS series' framing and another table. Only the
// differences that make it harmful to take one for an STS are modelled.
const (
	hlsCurrentLimit = 44 // where an STS has its PWM goal; at zero the servo is limp
	scsLock         = 48 // where an STS has its torque limit
	axID            = 3
	axTableEnd      = 50
)

func (f *Feetech) isAX12() bool { return f.word(0) == 12 }

func (f *Feetech) isHLS() bool { return !f.isAX12() && f.table[3] == 10 }

// isSCS goes by the byte order, which is highest first on that series alone.
func (f *Feetech) isSCS() bool { return !f.isAX12() && f.table[2] == 1 }

func (f *Feetech) id() byte {
	if f.isAX12() {
		return f.table[axID]
	}
	return f.table[stsID]
}

func (f *Feetech) lockAddress() int {
	if f.isSCS() {
		return scsLock
	}
	return stsLock
}
