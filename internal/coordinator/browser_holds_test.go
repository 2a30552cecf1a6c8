//go:build integration

package coordinator_test

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestWhatChangesUnderAFingerInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"a stop that no frame shows ends the driving", holdThroughABriefStop},
		browserCase{"turning the phone or a new link ends the driving", holdThroughATurn},
		browserCase{"another tab or the map takes a slider away", holdASliderThroughATurn},
		browserCase{"a press meant as auto off does not turn it on", turnAutoOffTooLate},
		browserCase{"no key drives from another tab", pressKeysInOtherTabs},
	)
}

func holdThroughABriefStop(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	link.Stall() // or a frame might show the stop
	p.waitTicks(20)
	p.stopBriefly("rover")
	link.Restore()
	p.awaitHalt()
	p.expectStill()
}

func holdThroughATurn(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.useScreen(upright)
	for _, change := range []func(){
		func() { p.useScreen(sideways) },
		func() { link.Cut(); p.awaitText("#state", "Offline"); link.Restore() },
	} {
		var finger *input.TouchPoint
		p.pressUntil("the wheels turn", func() {
			if finger != nil {
				p.lift()
			}
			finger = p.finger(1, "#stick", 0.5, 0.5)
			p.drag(finger, 0, -50)
		}, p.turning)
		change()
		p.awaitHalt()
		p.awaitUnlocked()
		p.touch(input.DispatchTouchEventTypeTouchMove, moved(finger, 0, -40))
		p.expectNoCommand()
		p.lift()
	}
}

func holdASliderThroughATurn(browser context.Context, t *testing.T) {
	p := startRobot(t, "kits/lekiwi", t.TempDir(), "name=rover", "cameras=null", "inputs=[joint/goal, drive/route]").openDashboard(browser)
	const thumb = "#joints .thumb"
	p.watchCommands()
	p.pressUntil("the thumb sends a goal", func() {
		p.mouse(chromedp.MouseReleased, "header", 0, 0)
		p.showEnabled(thumb)
		p.mouse(chromedp.MousePressed, thumb, 0.5, 0.5)
		p.mouse(chromedp.MouseMoved, thumb, 0.8, 0.5)
	}, func() bool { return evaluate[bool](p, "commands.splice(0).length > 0") })
	p.turnTo("values")
	p.script("commands.length = 0")
	p.mouse(chromedp.MouseMoved, "header", 0.9, 0.5)
	p.mouse(chromedp.MouseReleased, "header", 0.9, 0.5)
	p.expectNoMotionAsked("a drag that went on in another tab")

	p.turnTo("overview")
	p.use("#route-draw")
	p.await(`document.querySelector("#joints .thumb").ariaDisabled === "false"`)
	p.typeIn(thumb, kb.ArrowRight)
	p.expectNoMotionAsked("an arrow that the map took")
}

// lateAutoOff clicks the switch in the very turn in which it goes off, as no machine's load can delay that.
const lateAutoOff = `const auto = document.querySelector("#auto");
	const {get, set} = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "checked");
	Object.defineProperty(auto, "checked", {get, set(on) {
		if (auto.checked && !on) queueMicrotask(() => { auto.click(); window.clicked = true; });
		set.call(auto, on);
	}})`

func turnAutoOffTooLate(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.watchCommands()
	p.script(lateAutoOff)
	p.turnAutoOnUntilShown()
	p.set("self", `"safety/auto": {"enabled": false}`)
	p.await("window.clicked")
	if evaluate[bool](p, "commands.some((c) => c.value.enabled)") {
		t.Error("the page turned auto on again")
	}
}

// turnTo changes the tab without a pointer or a key, as the browser's Back does.
func (p *tab) turnTo(name string) {
	p.Helper()
	p.script("location.hash = %q", name)
	p.boxOf("#" + name + "-page")
}

func pressKeysInOtherTabs(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.watchCommands()
	for _, c := range []struct{ tab, field string }{{"recordings", ""}, {"settings", "#setting-rows input"}, {"values", "#filter"}, {"systems", "#look-up"}} {
		p.click("h1")
		p.awaitUnlocked()
		p.turnTo(c.tab)
		p.down("ArrowDown")()
		p.waitTicks(5)
		if c.field != "" {
			p.typeIn(c.field, "w "+kb.ArrowUp+kb.Enter)
		}
		p.turnTo("overview")
		p.key(input.DispatchKeyEventTypeKeyDown, "ArrowDown", true)
		p.waitTicks(5)
		p.up("ArrowDown")()
		p.expectNoMotionAsked("a key in " + c.tab) // nor a stop, by the space
	}
}
