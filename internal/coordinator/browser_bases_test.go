//go:build integration

package coordinator_test

import (
	"context"
	"math"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func (p *tab) awaitRest() {
	p.Helper()
	p.until("the body is at rest", func() bool { t := p.sim.Truth(); return t.Linear == 0 && t.Lateral == 0 })
}

func slideWithEachControl(browser context.Context, t *testing.T) {
	p := startScenarioRobot(t, "mecanum").openDashboard(browser)
	gamepad := func(shoulder bool) {
		p.script(`navigator.getGamepads = () => [{connected: true, mapping: "standard", axes: [0, 0, 1], buttons: [{}, {}, {}, {}, {pressed: %t}]}]`, shoulder)
	}
	releaseSlide := func() { p.mouse(chromedp.MouseReleased, "header", 0, 0) }
	for _, c := range []struct {
		name           string
		toTheLeft      float64
		press, release func()
	}{
		{"Q", 1, p.down("KeyQ"), p.up("KeyQ")},
		{"E", -1, p.down("KeyE"), p.up("KeyE")},
		{"the slide", 1, func() { releaseSlide(); p.push("#slide", 0.1, 0.5) }, releaseSlide},
		{"the gamepad", -1, func() { gamepad(false); p.waitTicks(10); gamepad(true) }, func() { gamepad(false) }},
	} {
		p.pressUntil(c.name+" slides the base", c.press, func() bool {
			truth := p.sim.Truth()
			return truth.Lateral*c.toTheLeft > 0.2 && math.Abs(truth.Linear) < 0.02
		})
		c.release()
		p.awaitRest()
		p.expectStill()
	}
}

func driveWithTwoFingers(browser context.Context, t *testing.T) {
	p := startScenarioRobot(t, "mecanum").openDashboard(browser)
	for _, screen := range phones {
		p.useScreen(screen)
		p.driveAndSlide()
	}
}

func (p *tab) driveAndSlide() {
	onStick, onSlide := p.finger(1, "#stick", 0.5, 0.5), p.finger(2, "#slide", 0.5, 0.5)
	ahead, right := moved(onStick, 0, -60), moved(onSlide, 55, 0)
	var touching, slid bool
	// A slow machine may make the page let go at any point, so each press starts from the beginning.
	p.pressUntil("it goes ahead and to the right, and then ahead on one finger", func() {
		if touching {
			p.lift()
		}
		p.touch(input.DispatchTouchEventTypeTouchStart, onStick, onSlide)
		p.touch(input.DispatchTouchEventTypeTouchMove, ahead, right)
		touching, slid = true, false
	}, func() bool {
		truth := p.sim.Truth()
		if !slid && truth.Linear > 0.1 && truth.Lateral < -0.1 {
			p.touch(input.DispatchTouchEventTypeTouchEnd, right)
			slid = true
		}
		return slid && truth.Linear > 0.22 && math.Abs(truth.Lateral) < 0.01
	})
	p.lift()
	p.awaitRest()
	p.expectStill()
}

func offerNoSlide(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.await(`document.querySelector("#stick").checkVisibility()`)
	if evaluate[bool](p, `["#slide", "#slide-keys", "#holding"].some((part) => document.querySelector(part).checkVisibility())`) {
		t.Error("the page offers to slide, or shows a lidar")
	}
	p.down("KeyQ")()
	p.waitTicks(20)
	if evaluate[bool](p, `document.querySelector("#slide-knob").style.transform !== "translateX(0%%)"`) {
		t.Error("Q took the controls")
	}
}

func steerACar(browser context.Context, t *testing.T) {
	p := startScenarioRobot(t, "car").openDashboard(browser)
	for key, ahead := range map[string]float64{"KeyW": 1, "KeyS": -1} {
		p.pressUntil("it rolls with its wheels to the right", p.down(key, "KeyD"), func() bool {
			truth := p.sim.Truth()
			return truth.Linear*ahead > 0.2 && truth.Joints["steering"].Position < -0.44
		})
		p.up(key)()
		p.awaitRest()
	}
	p.awaitText("#joints", "steering")
	if evaluate[bool](p, `Boolean(document.querySelector("#joints .slider"))`) {
		t.Error("the steering has a slider, which it would ignore")
	}
}
