package ros2

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/coordinator/telemetry"
)

func TestTheBridgeKeepsToTheRobotThatItFirstFound(t *testing.T) {
	var b Bridge
	first := telemetry.Robot{Name: "rover", Simulated: true}
	for _, c := range []struct {
		robot telemetry.Robot
		want  bool
	}{{first, true}, {telemetry.Robot{Name: "rover"}, false}, {telemetry.Robot{Name: "other", Simulated: true}, false}, {first, true}} {
		if err := b.accept(c.robot); (err == nil) != c.want {
			t.Errorf("%+v: %v", c.robot, err)
		}
	}
}

func TestARobotThatCannotBeDrivenIsToldWithTheFix(t *testing.T) {
	for want, robot := range map[string]telemetry.Robot{
		"leave out --cmd-vel":                  {},
		`list "drive/auto" under inputs`:       {Wheeled: true},
		`give --source one of ["nav/command"]`: {Wheeled: true, Sources: []string{"nav/command"}},
	} {
		b := Bridge{Source: "drive/auto"}
		if err := b.accept(robot); !errors.Is(err, errNoSource) || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
