//go:build opencv

package tags_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/cognet-robot/cognet/hil"
	"github.com/cognet-robot/cognet/hil/hiltest"
)

// gap is how far from the tag configs/dock.yaml parks, in metres.
const gap = 0.35

// docking is a scenario. A place that is within 1.4 cm along each axis is within 2 cm.
const docking = `version: 1
config: %q
seed: %d
with:
  sim.tags.dock: {x: %g, y: %g, yaw: %g}
steps:
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: 'var:docked/behavior/variable.bool == true', within: 40s}
  - always: [truth.pose.x == %.4f +- 0.014, truth.pose.y == %.4f +- 0.014, truth.linear == 0 +- 0.02]
    for: 500ms
`

// dockFrom runs the shipped config from a seeded start: 0.7 to 1.6 m from the tag, up to 40° off
// its axis, and facing any way. The simulated rover starts at the origin, so it is the tag that is placed.
func dockFrom(t *testing.T, seed uint64, options hil.Options) hil.Result {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	bearing := math.Pi * (2*random.Float64() - 1)
	tag := cmplx.Rect(0.7+0.9*random.Float64(), bearing)
	yaw := math.Remainder(bearing+math.Pi+0.7*(2*random.Float64()-1), 2*math.Pi)
	berth := tag + cmplx.Rect(gap, yaw)

	config, err := filepath.Abs("../../../configs/dock.yaml")
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "dock.yaml")
	if err := os.WriteFile(file, fmt.Appendf(nil, docking, config, seed, real(tag), imag(tag), yaw, real(berth), imag(berth)), 0o600); err != nil {
		t.Fatal(err)
	}
	result := hil.Run(t.Context(), file, options)
	if result.Outcome != hil.Passed {
		t.Fatal(result)
	}
	return result
}

func TestTheRoverDocksFromTenStarts(t *testing.T) {
	withoutVideo := hil.Options{Set: []string{"record.video=[]"}} // which is quicker
	for seed := range uint64(10) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { t.Log(dockFrom(t, seed, withoutVideo)) })
	}
}

func TestScenarios(t *testing.T) { hiltest.Run(t, "testdata/*.yaml", hil.Options{Strict: true}) }
