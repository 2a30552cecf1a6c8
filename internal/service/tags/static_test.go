//go:build !opencv

package tags_test

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/robot"
)

func TestTheStaticBuildChecksAConfigWithTagsButDoesNotRunIt(t *testing.T) {
	const advice = "install the package cognet-opencv"
	config, err := robot.Load("../../../configs/dock.yaml", robot.Extensions{}, "state_dir="+t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	checked, err := robot.New(config, robot.Options{})
	if err != nil || !strings.Contains(strings.Join(checked.Warnings(), "\n"), advice) {
		t.Errorf("a check should only warn: got %v", err)
	}
	if _, err := robot.New(config, robot.Options{Cameras: camera.OpenCV}); err == nil || !strings.Contains(err.Error(), advice) {
		t.Errorf("a run should be refused: got %v", err)
	}
}
