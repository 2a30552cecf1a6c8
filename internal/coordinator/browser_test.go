//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"testing"

	browsers "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestTheDashboardInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"driving moves the pose and stop halts the wheels", driveAndStop},
		browserCase{"closing the tab while driving halts the wheels", closeWhileDriving},
		browserCase{"each control drives only while it is held", holdEachControl},
		browserCase{"each control slides a base that can", slideWithEachControl},
		browserCase{"two fingers drive and slide at once", driveWithTwoFingers},
		browserCase{"a base that cannot slide is not offered it", offerNoSlide},
		browserCase{"the keys steer a car the same way in reverse", steerACar},
		browserCase{"hiding the tab halts the wheels", hideWhileDriving},
		browserCase{"a bad link halts the wheels and is shown", loseTheLink},
		browserCase{"a hung tick and old values are shown", showTrouble},
		browserCase{"it draws boxes and tags until their frame is old", drawWhatWasFound},
		browserCase{"a slider moves the arm", moveTheArm},
		browserCase{"it shows the camera and graph and values as text on a phone", lookAround},
	)
}

func driveAndStop(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.awaitText("#pose dd", "0.00 m")
	p.pressUntil("the pose on the page has moved", p.holdForward, func() bool {
		return evaluate[float64](p, `parseFloat(document.querySelector("#pose dd").textContent)`) > 0.1 && p.turning()
	})
	p.click("#stop") // with the key still down
	p.awaitHalt()
	p.awaitText("#banner", "safety/stop was engaged")
	p.expect("GET entities/self", "", 200, `"latched":true`)
	p.releaseStop()
	p.expectStill()

	p.drive() // on a command that is not this page's
	p.key(input.DispatchKeyEventTypeKeyDown, "Escape", false)
	p.awaitHalt()
	p.awaitText("#banner", "safety/stop was engaged")
}

func closeWhileDriving(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	p.close()
	p.awaitHalt()
	p.expectNoCommand()
}

func holdEachControl(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	gamepad := func(shoulder bool) { // the browser has no way to emulate one
		p.script("navigator.getGamepads = () => [{connected: true, axes: [0, -1], buttons: [{}, {}, {}, {}, {pressed: %t}]}]", shoulder)
	}
	releaseStick := func() { p.mouse(chromedp.MouseReleased, "header", 0, 0) }
	for _, c := range []struct {
		name           string
		press, release func()
	}{
		{"key", p.holdForward, func() { p.key(input.DispatchKeyEventTypeKeyUp, "KeyW", false) }},
		{"stick", func() { releaseStick(); p.push("#stick", 0.5, 0.1) }, releaseStick},
		{"gamepad", func() { gamepad(false); p.waitTicks(10); gamepad(true) }, func() { gamepad(false) }},
	} {
		p.pressUntil("the "+c.name+" drives forwards", c.press, func() bool { return p.sim.Truth().Joints["left"].Velocity > 3 })
		c.release()
		p.awaitHalt()
		p.expectStill()
	}
}

func hideWhileDriving(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.keepFocus(false)
	show := func(state browsers.WindowState) {
		window, err := chromedp.Call(p.ctx, browsers.GetWindowForTarget, browsers.GetWindowForTargetParams{})
		p.must(err)
		_, err = chromedp.Call(p.ctx, browsers.SetWindowBounds, browsers.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browsers.Bounds{WindowState: state}})
		p.must(err)
		p.await(fmt.Sprintf("document.hidden === %t", state == browsers.WindowStateMinimized))
	}
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	show(browsers.WindowStateMinimized)
	p.awaitHalt()
	show(browsers.WindowStateNormal)
	p.expectStill()
}

func loseTheLink(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	link.Stall()
	p.awaitHalt()
	p.await(`["stale", "offline"].includes(document.body.dataset.link)`)
	p.awaitText("#banner", "these values are old")
	before := p.commands.Load()
	link.Restore()
	if p.expectStill(); p.commands.Load() != before {
		t.Fatal("commands that the link had held up were played")
	}

	p.drive()
	link.Cut()
	p.awaitText("#state", "Offline")
	p.click("#stop")
	p.awaitText("#state", "Stop not confirmed")
	link.Restore()
	p.awaitText("#banner", "safety/stop was engaged")
	p.awaitHalt()
}

func showTrouble(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.expect("POST systems/odometry/pause", "", 200)
	resume := p.hang()
	p.awaitText("#banner", "stuck in control/guard")
	resume()
	p.awaitText("#path-card .stale-sign", "Stale")
	p.expect("POST coordinator/stop", "", 200)
	p.awaitText("#state", "Not ticking")
	p.click("#start")
	p.awaitText("#state", "Ready")
}

func moveTheArm(browser context.Context, t *testing.T) {
	p := startRobot(t, "arm", t.TempDir()).openDashboard(browser)
	p.pressUntil("the elbow bends", func() {
		p.slideTo(elbowThumb, 0.8)
	}, func() bool { return p.elbow() > 0.5 })
}

func lookAround(browser context.Context, t *testing.T) {
	const markup = `<img id=made src=x>`
	r := startRover(t, t.TempDir(), "cameras={front: {source: /dev/video0, width: 160, height: 120, fps: 10}}")
	r.set("box", fmt.Sprintf(`"note": {"text": %q, "count": 7}`, markup))
	r.expect("POST systems", fmt.Sprintf(`{"name": "test/lone", "description": %q, "has_all": ["pose"], "timeout_ms": 50}`, markup), 201)
	p := r.openTab(browser, r.url)
	p.do(chromedp.EmulateViewport(375, 667), chromedp.SendKeys("input[name=token]", r.token), chromedp.Click("button"), chromedp.WaitVisible("#stick"))
	fits := func() {
		t.Helper()
		p.await(`(scrollTo(0, 1e6), document.elementFromPoint(180, 630).id === "stop" && document.documentElement.scrollWidth <= 375)`)
	}
	p.await(`document.querySelector("#cameras img")?.naturalWidth > 0 && document.querySelector(".detection")`)
	p.awaitText("#devices", "baseok")
	fits()

	p.click(`[href="#systems"]`)
	p.awaitText("#system-rows", "no worker is attached")
	p.awaitText("#detail", "body/attitudefrom estimate/attitude")
	p.await(`[...document.querySelectorAll(".node")].find((n) => n.textContent.includes("test/lone")).dispatchEvent(new Event("click"))`)
	p.awaitText("#detail", markup)
	fits()

	p.click(`[href="#values"]`)
	p.awaitText("#value-rows", markup)
	fits()
	p.script(`[...document.querySelectorAll(".field")].find((f) => f.textContent === "count7").click()`)
	p.click(`[href="#overview"]`)
	p.awaitText("#charts", "box coordinator/note count7")

	if evaluate[bool](p, `Boolean(document.getElementById("made"))`) {
		t.Error("a value became markup")
	}
	if !evaluate[bool](p, `performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin))`) {
		t.Error("the page loaded something from elsewhere")
	}
}
