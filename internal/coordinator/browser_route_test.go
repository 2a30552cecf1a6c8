//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/cognet-robot/cognet/types/drive"
	"github.com/cognet-robot/cognet/types/safety"
)

const routeInputs = "inputs=[drive/teleop, drive/route]"

func TestDrawingARouteInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"a mouse draws one that is driven, resumed and ended", drawWithTheMouse},
		browserCase{"a finger draws one and a scroll adds nothing", drawWithAFinger},
		browserCase{"keys draw one and Start leaves Auto off for another source", drawWithKeys},
		browserCase{"Start moves no old route and undoes no stop", holdBackTheStart},
		browserCase{"one is shown whole where the program has the stock names", showARouteThatStandsAside},
	)
}

func (r *rig) underAuto() bool { return inWorld[safety.Status](r).Auto }

func (r *rig) awaitRoute(points ...drive.Waypoint) (route drive.Route) {
	r.Helper()
	r.until(fmt.Sprintf("the robot has a route of %d points", len(points)), func() bool {
		route = inWorld[drive.Route](r)
		return len(route.Points) == len(points)
	})
	for i, want := range points {
		if got := route.Points[i]; math.Hypot(got.X-want.X, got.Y-want.Y) > 0.03 {
			r.Fatalf("the route is %v, want %v", route.Points, points)
		}
	}
	return route
}

// showEnabled waits until a control can be used, and scrolls to it.
func (p *tab) showEnabled(selector string) {
	p.Helper()
	p.await(fmt.Sprintf(`((c) => c?.checkVisibility() && !c.disabled && (c.scrollIntoView({block: "center"}), true))(document.querySelector(%q))`, selector))
}

func (p *tab) use(selector string) {
	p.Helper()
	p.showEnabled(selector)
	p.click(selector)
}

// setOff presses Start or Resume until something holds, because the page rightly
// gives a start up, and the robot stops, whenever a slow machine holds up a tick.
func (p *tab) setOff(what string, holds func() bool) {
	p.Helper()
	p.pressUntil(what, func() {
		p.clickIfOffered("#route-start")
		p.clickIfOffered("#route-resume")
	}, holds)
}

func (p *tab) typeKeys(codes ...string) {
	p.Helper()
	for _, code := range codes {
		p.key(input.DispatchKeyEventTypeKeyDown, code, false)
		p.key(input.DispatchKeyEventTypeKeyUp, code, false)
	}
}

func drawWithTheMouse(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), routeInputs).openDashboard(browser)
	p.pinMap()
	p.clickMap(-0.5, 0) // which draws nothing yet
	p.use("#route-draw")
	p.awaitText("#route-count", "0 of 100")
	p.script(`Array.from({length: 101}, () => document.querySelector("#map").click())`)
	p.awaitText("#route-count", "100 of 100")
	p.awaitText("#toast", "at most 100 points")
	p.use("#route-clear")
	for _, at := range []drive.Waypoint{{X: 0.3}, {X: 0.8, Y: 0.1}, {X: -0.5}} {
		p.clickMap(at.X, at.Y)
	}
	p.use("#route-undo")
	p.use("#route-loop")
	p.awaitText("#route-hint", "Start turns Auto on")
	if p.commands.Load() > 0 {
		t.Fatal("drawing moved the robot")
	}
	p.setOff("the robot is past the first point", func() bool { return inWorld[drive.Progress](p.rig).Next == 1 })
	if route := p.awaitRoute(drive.Waypoint{X: 0.3}, drive.Waypoint{X: 0.8, Y: 0.1}); !route.Loop || route.Speed != 0.2 {
		t.Errorf("the route is %+v", route)
	}
	p.awaitText("#route-progress", "to point 2 of 2, lap 1")
	p.await(inkWithin(8, routeInk, 0.8, 0.1))

	p.click("#stop")
	p.awaitHalt()
	p.until("the stop latches", p.latched)
	p.releaseStop()
	p.awaitText("#route-progress", "older than the last stop")
	p.expectNoCommand()
	p.setOff("the robot goes on", p.turning)

	p.use("#route-end")
	p.awaitHalt()
	p.awaitRoute()
	p.until("auto is off", func() bool { return !p.underAuto() })
	p.await("!" + inkWithin(8, routeInk, 0.8, 0.1))
}

func drawWithAFinger(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), routeInputs).openDashboard(browser)
	tap := func(selector string) {
		p.showEnabled(selector)
		p.tap(p.finger(1, selector, 0.5, 0.5))
	}
	for _, screen := range phones {
		p.useScreen(screen)
		tap("#route-draw")
		p.awaitText("#route-count", "0 of")
		p.showEnabled("#map")
		across, down := p.onMap(0.4, -0.2)
		p.tap(p.finger(1, "#map", across, down))
		p.awaitText("#route-count", "1 of")

		before := evaluate[float64](p, "scrollY")
		p.drag(p.finger(1, "#map", 0.3, 0.6), 0, -70)
		p.await(fmt.Sprintf("scrollY > %g", before+30))
		p.waitTicks(15) // or it would be a fling, and the page would scroll on
		p.lift()
		if p.expectNoCommand(); !p.shows("#route-count", "1 of") {
			t.Fatalf("%s: a scroll added a point", screen.name)
		}
		p.await(inkNear(bodyInk, 0, 0)) // nor has it moved the map
		if screen == upright {
			tap("#route-cancel")
		}
	}
	tap("#route-start")
	p.awaitRoute(drive.Waypoint{X: 0.4, Y: -0.2})
}

func drawWithKeys(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), "inputs=[drive/teleop, drive/route, drive/auto]").openDashboard(browser)
	enter := func(selector string) {
		p.showEnabled(selector)
		p.script("document.querySelector(%q).focus()", selector)
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Code: "Enter", Key: "Enter", Text: "\r"})
		p.must(err)
	}
	enter("#route-draw")
	p.awaitText("#route-count", "0 of")
	p.watchCommands()
	p.holdBriefly("ArrowUp")
	p.expectNoMotionAsked("an arrow on the map")
	p.typeKeys("ArrowUp", "Enter", "ArrowDown", "Enter", "Backspace", "ArrowLeft", "Enter")
	step := 16 / evaluate[float64](p, mapScale)
	p.awaitText("#route-hint", "Auto also lets drive/auto move this robot")
	enter("#route-start")
	p.awaitRoute(drive.Waypoint{X: 2 * step}, drive.Waypoint{X: step, Y: step})
	p.awaitText("#route-progress", "safety/auto is off")
	if p.expectNoCommand(); p.underAuto() {
		t.Error("Start turned Auto on for drive/auto too")
	}
}

// holdRoutes makes the page keep its routes in a list of functions that send them, as a link might.
const holdRoutes = `(((send) => {
	WebSocket.prototype.send = function (text) {
		if (String(text).includes('"drive/route"')) held.push(() => send.call(this, text));
		else send.call(this, text);
	};
})(WebSocket.prototype.send), true)`

func holdBackTheStart(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), routeInputs, "world.self={drive/route: {points: [{x: -5, y: 0}]}}").openDashboard(browser)
	evaluate[bool](p, holdRoutes)
	p.use("#route-draw")
	p.clickMap(0.3, 0)
	start := func() {
		p.script(`window.held = []; document.querySelector("#toast").textContent = ""`)
		p.setOff("the page has sent the route", func() bool { return evaluate[bool](p, "held.length > 0") })
	}
	deliver := func() { p.script("for (const send of held) send()") }
	start()
	p.awaitText("#toast", "The route was not started")
	if p.commands.Load() > 0 || p.underAuto() {
		t.Fatal("Auto was turned on while the robot had its old route")
	}

	p.until("the page gives way to a later Auto off", func() bool {
		start()
		p.set("self", `"safety/auto": {"enabled": false}`)
		deliver()
		p.awaitText("#toast", "The route was not started")
		return p.shows("#toast", "Auto was turned off meanwhile") // on a slow machine, another reason may come first
	})
	if p.expectNoCommand(); p.underAuto() {
		t.Fatal("Start undid a later Auto off")
	}

	p.watchCommands()
	for _, c := range []struct {
		name           string
		meanwhile, end func()
	}{
		{"STOP", func() { p.click("#stop") }, func() { p.until("the stop latches", p.latched); p.releaseStop() }},
		{"somebody's brief stop", func() { p.stopBriefly("rover") }, func() {}},
		{"Cancel", func() { p.use("#route-cancel") }, func() {}},
	} {
		start()
		c.meanwhile()
		deliver()
		c.end()
		if p.expectNoCommand(); evaluate[bool](p, "commands.some((c) => c.value.enabled)") {
			t.Fatalf("Start turned Auto on after %s", c.name)
		}
	}
}

func showARouteThatStandsAside(browser context.Context, t *testing.T) {
	const own = "export interface Route { name: string }\nexport interface Progress { done: number }\n"
	types := t.TempDir()
	if err := os.CopyFS(types, fstest.MapFS{"drive/drive.components.ts": {Data: []byte(own)}}); err != nil {
		t.Fatal(err)
	}
	p, link := startRover(t, t.TempDir(), "types="+types, "inputs=[drive/teleop, drive/stock-route]").openThroughProxy(browser)
	route := `"drive/stock-route": {"points": [` + strings.Repeat(`{"x": 50}, `, 999) + `{"x": 51}]}`
	p.pressUntil("it follows the route", func() {
		p.set("self", route)
		p.set("self", `"safety/auto": {"enabled": true}`)
	}, p.turning)
	p.awaitText("#route-progress", "to point 1 of 1000")
	link.Cut()
	p.awaitText("#banner", "following a route")
}
