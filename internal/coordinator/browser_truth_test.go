//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestNothingOldOrBrokenLooksFineInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"it names what fails and what drives", showWhatFailsAndDrives},
		browserCase{"it follows a route and an arm", showProgress},
		browserCase{"stale values leave gaps and quiet ones do not", leaveGaps},
		browserCase{"a user's own sensor gets a card", showOwnSensors},
		browserCase{"no reading is not zero volts", showNoVoltage},
		browserCase{"things can be looked up by keyboard and read on a phone", lookThingsUp},
	)
}

// textOf is an expression for the text of the first element that a selector finds and that holds a name.
func textOf(selector, name string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent).find((text) => text.includes(%q))", selector, name)
}

// awaitRow waits until the element with a name matches a regular expression.
func (p *tab) awaitRow(selector, name, pattern string) {
	p.Helper()
	p.await(fmt.Sprintf(`new RegExp(%q).test(%s ?? "")`, pattern, textOf(selector, name)))
}

func showWhatFailsAndDrives(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), brokenRules).openDashboard(browser)
	p.awaitRow("#troubles li", "Rule share", `failingdivision by zero, at rules.share.do\[0\]$`)
	p.awaitRow("#activity li", "Rule creep", "running")
	p.awaitRow("#activity li", "Variable pace", "0.100")
	p.awaitRow("#activity li", "Driving", "nothing")
	p.awaitText("nav .badge", "1")
	if evaluate[bool](p, "Boolean(%s)", textOf("#activity li", "Rule share")) {
		t.Error("the failing rule is said to be running")
	}
	p.pressUntil("the rules drive", func() { p.set("self", `"safety/auto": {"enabled": true}`) }, func() bool {
		return evaluate[bool](p, `%s === "Drivingdrive/autofrom behavior/rules"`, textOf("#activity li", "Driving"))
	})

	p.click(`[href="#systems"]`)
	p.awaitRow("#system-rows tr", "behavior/rules", "failing.*division by zero")
	p.await(`[...document.querySelectorAll('#system-rows [data-label="Failed"]')].some((cell) => parseInt(cell.textContent) > 0)`)
	p.click(`[href="#overview"]`)

	p.set("box", `"note": {"count": 1}`)
	p.awaitRow("#activity li", "Rule share", "running")
	p.expect("POST systems", `{"name": "test/lone", "has_all": ["pose"], "timeout_ms": 50}`, 201)
	p.expect("POST systems/control%2Fdrive/pause", "", 200)
	p.awaitRow("#troubles li", "test/lone", "no worker")
	p.awaitRow("#troubles li", "control/drive", "paused")
	p.awaitRow("#activity li", "Driving", "unknowncontrol/drive is paused")
}

func showProgress(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), "world.self.drive/route={points: [{x: 50, y: 0}, {x: 0, y: 0}]}", "safety.requests=[safety/request]",
		`behaviors.rules.careful={on: tick, do: [{set: {safety.request: {max_speed: 0.1, reason: '"wet floor"'}}}]}`).openDashboard(browser)
	p.awaitRow("#activity li", "Route", "waiting")
	p.awaitRow("#activity li", "Slowed", "to 0.10 m/s.*wet floor")
	p.pressUntil("the route is followed", func() { p.set("self", `"safety/auto": {"enabled": true}`) }, func() bool {
		return evaluate[bool](p, `/followingpoint 1 of 2, [\d.]+ m away/.test(%s)`, textOf("#activity li", "Route"))
	})
	p.close()
	p.stop()

	p = startRobot(t, "arm", t.TempDir(), "name=rover").openDashboard(browser)
	p.awaitRow("#activity li", "Joints", "held")
	p.pressUntil("the goal is in charge", func() { p.set("elbow_flex", `"joint/goal": {"position": 0.3}`) }, func() bool {
		return evaluate[bool](p, `Boolean(%s?.includes("joint/goal"))`, textOf("#activity li", "elbow_flex"))
	})
}

// watchPlots has the page plot some fields, each with a unit of its own, and keeps what each chart is given to draw in lines.
func (p *tab) watchPlots(fields string) {
	p.script(`localStorage.setItem("cognet.plots.v1.rover", %q)`, fields)
	p.do(chromedp.Reload())
	p.awaitText("#state", "Ready")
	evaluate[bool](p, `(uPlot = new Proxy(uPlot, {construct(Plot, [options, ...rest]) {
		const keep = (plot) => { (window.lines ??= [])[[...document.querySelectorAll(".chart")].indexOf(rest[1])] = plot.data; };
		return new Plot({...options, hooks: {setData: [keep]}}, ...rest);
	}}), document.querySelector("#charts").style.width = "90%%", true)`) // a new width has the charts made again
}

func leaveGaps(browser context.Context, t *testing.T) {
	r := startRover(t, t.TempDir())
	p, link := r.openThroughProxy(browser)
	p.awaitRow(".legend button", "power/battery voltage", `[1-9][\d.]* V`)
	r.set("box", `"note": {"count": 7}`)
	p.watchPlots(`[["self", "body/pose", "x"], ["box", "coordinator/note", "count"], ["self", "body/attitude", "roll"]]`)
	p.await(`window.lines?.length === 3 && lines.every(([, values]) => typeof values.at(-1) === "number")`)

	p.expect("POST systems/odometry/pause", "", 200)
	p.strike("unplug", "imu", true, 0)
	p.awaitRow(".legend button", "body/pose x", "xStale: estimate/odometry is paused")
	p.awaitRow(".legend button", "body/attitude roll", "rollStale: imu is lost")
	p.awaitText("#attitude-card .stale-sign", "Stale")
	// By now the note is as old as they are.
	p.await(`lines[0][1].at(-1) === null && lines[2][1].slice(-5).every((value) => value === null) && lines[1][1].at(-1) === 7`)

	p.click(`[href="#values"]`)
	p.awaitRow("#value-rows tr.stale", "body/pose", "Stale: estimate/odometry is paused")
	p.awaitRow("#value-rows tr.stale", "body/imu", "Stale: imu is lost")
	for _, quiet := range []string{"coordinator/note", "drive/source", "basedevice/health"} {
		p.awaitRow("#value-rows tr:not(.stale)", quiet, quiet)
	}
	p.click(`[href="#overview"]`)

	link.Stall()
	p.awaitRow(".legend button", "note count", "countStale")
	p.await(`lines[1][0].at(-1) < -1`)
	link.Restore()
	p.await(`lines[1][1].at(-1) === 7 && lines[1][1].slice(lines[1][1].indexOf(7)).includes(null)`)
}
