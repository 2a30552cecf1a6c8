package protocol

// jointsError is a failure that concerns some of a port's joints, and no others.
type jointsError struct {
	error
	keys []string
}

// AboutJoints marks an error, which may be nil, as concerning only these joints.
func AboutJoints(err error, keys ...string) error {
	if err == nil {
		return nil
	}
	return jointsError{err, keys}
}

func (e jointsError) Unwrap() error { return e.error }

// Joints lets cognet stop say which joints were not stopped.
func (e jointsError) Joints() []string { return e.keys }
