package hil

import "testing"

func TestATuneThatTheRobotWouldRefuseMakesAScenarioInvalid(t *testing.T) {
	file := write(t, "expect: truth.linear == 1", "tune: {drive.max_speed: 9}")
	want(t, Run(t.Context(), file, Options{}), Invalid, "test.yaml:5: drive.max_speed: 9 is above")
}
