//go:build !ros2 || !cgo

package dds

import "errors"

// Open fails, since this build has no DDS.
func Open(Network) (Participant, error) {
	return nil, errors.New("this build has no DDS: install the package cognet-ros2, " +
		"or install Cyclone DDS 0.10 (cyclonedds-dev) and run: CGO_ENABLED=1 go build -tags ros2 ./cmd/cognet-ros2")
}
