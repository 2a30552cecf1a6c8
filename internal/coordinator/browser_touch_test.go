//go:build integration

package coordinator_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
)

const withCamera = "cameras={front: {source: /dev/video0, width: 160, height: 120, fps: 5}}"

func TestTouchInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"a scroll does not drive", scrollOverTheStick},
		browserCase{"only a drag along a slider moves a joint", scrollOverASlider},
		browserCase{"the controls share a screen and stay where they are", keepTheLayout},
	)
}

// watchCommands starts a list of what the page asks of the robot.
func (p *tab) watchCommands() {
	p.Helper()
	evaluate[bool](p, `{
		window.commands = [];
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (text) {
			const command = JSON.parse(text);
			if (command.component) commands.push(command);
			send.call(this, text);
		};
		true
	}`)
}

// expectNoMotionAsked allows a command of no speed, which a knob at rest sends.
func (p *tab) expectNoMotionAsked(by string) {
	p.Helper()
	p.waitTicks(3)
	asked := evaluate[string](p, `JSON.stringify(commands.splice(0).filter((c) => c.component !== "drive/teleop" || Object.values(c.value).some(Boolean)))`)
	if asked != "[]" {
		p.Fatalf("%s sent %s", by, asked)
	}
}

// expectScroll swipes up from a place, and then returns to the top of the page.
func (p *tab) expectScroll(selector string, across, down float64) {
	p.Helper()
	p.awaitUnlocked()
	p.script(`window.scrolled = false; onscrollend = () => { scrolled = scrollY > 0; }`)
	p.pressUntil("a swipe from "+selector+" scrolls", func() {
		if evaluate[bool](p, "scrollY === 0") {
			p.swipe(p.finger(1, selector, across, down), 8, -70)
		}
	}, func() bool { return evaluate[bool](p, "scrolled") })
	p.expectNoMotionAsked("a scroll from " + selector)
	p.scrollToTop()
}

// flick swipes up from the stick's knob, and lifts after some ticks. A slow machine can make
// the finger pause on its way, which is then no flick, so it tries until the page has seen one.
func (p *tab) flick(pixels float64, restTicks uint64) {
	p.Helper()
	p.script(`window.times = [], ["pointerdown", "pointermove", "pointerup"].forEach((type) => { window["on" + type] = () => { times.push(performance.now()); }; })`)
	p.until("a flick has no pause in it", func() bool {
		p.awaitUnlocked()
		p.script(`times.length = commands.length = 0`)
		p.drag(p.finger(1, "#stick", 0.5, 0.5), 0, -pixels)
		p.waitTicks(restTicks)
		p.lift()
		return evaluate[bool](p, `times.length > 2 && times.slice(1, %t ? -1 : Infinity).every((time, i) => time - times[i] < 140)`, restTicks > 0)
	})
	p.waitTicks(20) // for longer than a finger must rest
	p.expectNoMotionAsked("a flick from the knob")
}

func scrollOverTheStick(browser context.Context, t *testing.T) {
	p := startScenarioRobot(t, "mecanum").openDashboard(browser)
	p.watchCommands()
	for _, screen := range phones {
		p.useScreen(screen)
		p.expectScroll("#stick", 0.5, 0.9)
		p.expectScroll("#slide", 0.1, 0.5)
		p.expectScroll("#slide-knob", 0.5, 0.5)
		p.expectScroll("#limit .track", 0.9, 0.5)
		p.awaitText("#limit-text", "0.25 m/s")
		p.flick(80, 0)
		p.flick(120, 20) // beyond the pad, so it stays a scroll though it ends in a rest

		p.touch(input.DispatchTouchEventTypeTouchStart, p.finger(1, "#knob", 0.5, 0.1))
		p.waitTicks(20)
		p.lift()
		p.expectNoMotionAsked("a finger at rest on the knob's edge")
	}
}

func scrollOverASlider(browser context.Context, t *testing.T) {
	p := startRobot(t, "arm", t.TempDir()).openDashboard(browser)
	const thumb, track = `[aria-label="Goal of shoulder_pan"]`, "#joints .track"
	p.watchCommands()
	for _, screen := range phones {
		p.useScreen(screen)
		p.expectScroll(track, 0.1, 0.5)
		p.expectScroll(thumb, 0.5, 0.5)
		p.tap(p.finger(1, track, 0.1, 0.5))
		p.tap(p.finger(1, thumb, 0.9, 0.5))
		p.swipe(p.finger(1, track, 0.1, 0.5), 80, 0)
		p.swipe(p.finger(1, thumb, 0.5, 0.5), 50, 40)
		p.expectNoMotionAsked("a tap, a drag of the track or a slanting swipe")

		// The goal moves as far as the finger, less the slack, wherever the thumb was taken.
		var want float64
		p.pressUntil("the joint follows a drag", func() {
			want = p.sliderValue(thumb) + 20*3.8/p.boxOf(track).Width
			p.swipe(p.finger(1, thumb, 0.9, 0.5), 30, 3)
		}, func() bool { return math.Abs(p.sim.Truth().Joints["shoulder_pan"].Position-want) < 0.03 })
		if goal := evaluate[float64](p, "commands.splice(0).at(-1).value.position"); math.Abs(goal-want) > 0.04 {
			t.Fatalf("the goal is %g, want %g", goal, want)
		}
	}
}

func (p *tab) placesOfControls() []rectangle {
	return evaluate[[]rectangle](p, `[...document.querySelectorAll("#stop, nav a, #auto, .stick, .slider, .hand-back")].map((c) => c.getBoundingClientRect().toJSON())`)
}

// expectInView waits until each element is whole on the screen, with nothing over its middle.
// On a slow machine the banner may for a while have more to say, and be taller.
func (p *tab) expectInView(screen string, selectors ...string) {
	p.Helper()
	for _, selector := range selectors {
		p.until(screen+": "+selector+" is in view", func() bool {
			return evaluate[bool](p, `((part, box = part.getBoundingClientRect()) => box.height >= 24 && box.left >= 0 && box.right <= innerWidth &&
				[2, box.height / 2, box.height - 2].every((down) => (part.closest("figure") ?? part).contains(document.elementFromPoint(box.x + box.width / 2, box.y + down))))(document.querySelector(%q))`, selector)
		})
	}
}

func keepTheLayout(browser context.Context, t *testing.T) {
	p := startRobot(t, "kits/lekiwi", t.TempDir(), "name=rover", withCamera).openDashboard(browser)
	p.await(`document.querySelector("#cameras img")?.naturalWidth > 0`)
	for _, screen := range []phone{upright, sideways, {"tablet", 768, 1024}, {"laptop", 1280, 720}} {
		p.useScreen(screen)
		before := p.placesOfControls()
		p.tap(p.finger(1, "#stop", 0.5, 0.5))
		release := p.boxOf("#release")
		if after := p.placesOfControls(); !slices.Equal(before, after) {
			t.Errorf("%s: the banner moved the controls from\n%v to\n%v", screen.name, before, after)
		}
		p.expectInView(screen.name, "#cameras img", "#stick", "#slide", "#auto", "#stop", "#release", "nav a:last-child")
		if !evaluate[bool](p, `(document.querySelector("#banner-text").append(" and more".repeat(100)),
			document.querySelector("#banner").getBoundingClientRect().bottom <= document.querySelector("#auto").getBoundingClientRect().top)`) {
			t.Errorf("%s: a long banner covers the Auto switch", screen.name)
		}
		if picture := p.boxOf("#cameras img"); picture.Height < 150 || math.Abs(picture.Width/picture.Height-4.0/3) > 0.02 {
			t.Errorf("%s: the picture is %v", screen.name, picture)
		}
		if evaluate[bool](p, "document.documentElement.scrollWidth > innerWidth") {
			t.Errorf("%s: the page is wider than the screen", screen.name)
		}

		// Wherever the page is scrolled to, the second tap of two lands on the empty strip.
		p.script(`document.querySelector("#joints").scrollIntoView(), scrollBy(0, 90)`)
		p.pressUntil("the stop is released", func() { p.tap(p.finger(1, "#release", 0.5, 0.5)) }, func() bool {
			return evaluate[bool](p, `document.querySelector("#release").hidden`)
		})
		p.awaitText("#state", "Ready")
		if !evaluate[bool](p, `[%g, %g].every((y) => document.elementFromPoint(%g, y).matches(".top, .top > :not(header), .top > :not(header) :not(button)"))`,
			release.Y+1, release.Y+release.Height-1, release.X+release.Width/2) {
			t.Errorf("%s: something lies where the release was", screen.name)
		}
	}
}
