package wire

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// maxErrorText is where the text of an error is cut.
const maxErrorText = 1024

// Failure is an error, with what errors.Is can find in it.
type Failure struct {
	Error string `json:"error,omitempty"`
	Errno int    `json:"errno,omitempty"`
	Is    string `json:"is,omitempty"`
}

var standardErrors = []struct {
	name string
	err  error
}{
	{"eof", io.EOF}, {"unsupported", errors.ErrUnsupported}, {"deadline", os.ErrDeadlineExceeded},
	{"closed", fs.ErrClosed}, {"permission", fs.ErrPermission}, {"not-exist", fs.ErrNotExist},
}

// FailureOf describes an error, which may be nil.
func FailureOf(err error) Failure {
	if err == nil {
		return Failure{}
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	f := Failure{Error: cmp.Or(err.Error(), "an error without a message"), Errno: int(errno)}
	for _, standard := range standardErrors {
		if errors.Is(err, standard.err) {
			f.Is = standard.name
			break
		}
	}
	return f
}

// Err returns an error with the same text, errno and standard cause, or nil.
func (f Failure) Err() error {
	if f.Error == "" {
		return nil
	}
	err := &capturedError{text: f.Error}
	if f.Errno != 0 {
		err.causes = append(err.causes, syscall.Errno(f.Errno))
	}
	for _, standard := range standardErrors {
		if standard.name != f.Is {
			continue
		}
		if standard.err.Error() == f.Error {
			return standard.err // readers compare io.EOF with ==
		}
		err.causes = append(err.causes, standard.err)
	}
	return err
}

type capturedError struct {
	text   string
	causes []error
}

func (e *capturedError) Error() string   { return e.text }
func (e *capturedError) Unwrap() []error { return e.causes }
