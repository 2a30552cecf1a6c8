//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

func TestTheDashboardInChromium(t *testing.T) {
	browser := startChromium(t)
	for _, c := range []struct {
		name string
		run  func(context.Context, *testing.T)
	}{
		{"driving moves the pose and stop halts the wheels", driveAndStop},
		{"closing the tab while driving halts the wheels", closeWhileDriving},
		{"each control drives only while it is held", holdEachControl},
		{"each control slides a base that can", slideWithEachControl},
		{"two fingers drive and slide at once", driveWithTwoFingers},
		{"a base that cannot slide is not offered it", offerNoSlide},
		{"the keys steer a car the same way in reverse", steerACar},
		{"hiding the tab halts the wheels", hideWhileDriving},
		{"a bad link halts the wheels and is shown", loseTheLink},
		{"a hung tick and old values are shown", showTrouble},
		{"it draws boxes and tags until their frame is old", drawWhatWasFound},
		{"a slider moves the arm", moveTheArm},
		{"it shows the camera and graph and values as text on a phone", lookAround},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(browser, t) })
	}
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
	p.pressUntil("the stop is released", func() { p.click("#release") }, func() bool {
		return evaluate[bool](p, `document.querySelector("#release").hidden`)
	})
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
		evaluate[bool](p, "(navigator.getGamepads = () => [{connected: true, axes: [0, -1], buttons: [{}, {}, {}, {}, {pressed: %t}]}], true)", shoulder)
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
	other := p.openTab(browser, "about:blank")
	show := func(front *tab) {
		_, err := chromedp.Call(front.ctx, page.BringToFront, cdp.Empty{})
		p.must(err)
		p.await(fmt.Sprintf("document.hidden === %t", front != p))
	}
	show(p)
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	show(other)
	p.awaitHalt()
	show(p)
	p.expectStill()
}

func loseTheLink(browser context.Context, t *testing.T) {
	r := startRover(t, t.TempDir())
	link := mqtttest.NewProxy(t, strings.Replace(r.url, "http", "tcp", 1))
	p := r.openTab(browser, strings.Replace(link.URL, "tcp", "http", 1)+"/?token="+r.token)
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
	evaluate[bool](p, `([...document.querySelectorAll(".field")].find((f) => f.textContent === "count7").click(), true)`)
	p.click(`[href="#overview"]`)
	p.awaitText("#charts", "box coordinator/note count7")

	if evaluate[bool](p, `Boolean(document.getElementById("made"))`) {
		t.Error("a value became markup")
	}
	if !evaluate[bool](p, `performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin))`) {
		t.Error("the page loaded something from elsewhere")
	}
}
