//go:build integration

package coordinator_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/types/safety"
)

func TestTheDashboardOnABadLink(t *testing.T) {
	runInChromium(t,
		browserCase{"a narrow link stays current", narrowTheLink},
		browserCase{"a long link turns auto off and says that it cannot drive", lengthenTheLink},
		browserCase{"a cut link says that auto may still drive", cutTheLinkOnAuto},
		browserCase{"a stop arrives while a download fills the link", stopDuringADownload},
		browserCase{"a page that has slept does not look live", wakeUp},
	)
}

// expectCurrent lets the robot run for a second, and then wants the page to be under half a second behind. One that
// is sent more than its link takes only falls further behind.
func (p *tab) expectCurrent() {
	p.Helper()
	p.waitTicks(100)
	p.until("the page is current", func() bool {
		return evaluate[uint64](p, "page.world.status.tick")+50 > p.robot.Status().Tick
	})
}

func (p *tab) awaitNewPicture() {
	p.Helper()
	p.script("window.since = page.world.nowMs")
	p.await(`page.world.previews.get("front")?.atMs > since && document.querySelector("#cameras img")?.naturalWidth > 0`)
}

func narrowTheLink(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir(), "cameras={front: {source: /dev/video0, width: 320, height: 240, fps: 5}}", "tracker.enabled=false",
		"sensors.top={kind: ld19, port: /dev/ttyUSB0}", "sim.walls=[[-9, 1, 9, 1], [-9, -2, 9, -2]]").openThroughProxy(browser)
	link.Shape(60_000, 5*time.Millisecond)
	p.expectCurrent()
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	p.awaitNewPicture()

	link.Shape(10_000, 5*time.Millisecond)
	p.expectCurrent()
	p.awaitNewPicture()
	p.click("#stop")
	p.awaitText("#banner", "safety/stop was engaged")
	p.awaitHalt()
}

func lengthenTheLink(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.script("Date.now = () => 0")
	link.Shape(0, 450*time.Millisecond)
	p.turnAutoOnUntilShown()
	p.awaitText("#banner", "too slow to drive")
	// Frames come all the time, and the age of a value that is written on every tick is that of the way.
	p.await(`document.body.dataset.link === "live" && page.ageOf("self", "safety/status") >= 450`)
	p.watchCommands()
	p.holdForward()
	p.waitTicks(20)
	p.expectNoMotionAsked("a key on a slow link")
	p.turnAutoOn() // a slow machine may have ended it
	p.pressUntil("the page sends auto off", func() { p.clickIfOffered("#auto") }, func() bool {
		return evaluate[bool](p, "commands.some((c) => c.value.enabled === false)")
	})
	p.until("the page has turned auto off", func() bool { return !inWorld[safety.Auto](p.rig).Enabled })
	p.awaitText("#state", "Slow link")
	if p.commands.Load() > 0 || !evaluate[bool](p, `document.querySelector("#toast").hidden && document.querySelector("#auto").disabled`) {
		t.Error("the page tried to drive, or offers to")
	}

	link.Shape(0, 1300*time.Millisecond)
	p.awaitText("#state", "Stale")
	tick := evaluate[uint64](p, "page.world.status.tick") + 100
	p.until("a frame comes that was old on arrival", func() bool { return evaluate[uint64](p, "page.world.status.tick") > tick })
	if !p.shows("#state", "Stale") && !p.shows("#state", "Offline") {
		t.Error("an old frame was shown as live")
	}
}

// turnAutoOnUntilShown tries again, since a machine that holds up the tick turns auto off.
func (p *tab) turnAutoOnUntilShown() {
	p.Helper()
	p.pressUntil("the page shows auto", p.turnAutoOn, p.autoIsOn)
}

func cutTheLinkOnAuto(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.turnAutoOnUntilShown()
	link.Cut()
	p.awaitText("#banner", "Offline. When last heard, the robot was on Auto, and it may still be moving.")
	p.click("#auto")
	p.awaitText("#state", "Auto off not confirmed")
	link.Restore()
	p.until("the page has turned auto off", func() bool { return !inWorld[safety.Auto](p.rig).Enabled })
	p.awaitText("#state", "Ready")

	// A frame from before the press does not confirm a stop, though it shows one.
	p.set("self", `"safety/stop": {"engaged": true}`)
	p.awaitText("#state", "Stopped")
	link.Stall()
	p.release()
	p.click("#stop")
	p.awaitText("#state", "Stop not confirmed")
	link.Cut()
	link.Restore()
	p.until("the stop latches", p.latched)
}

// The proxy takes all that the robot will give it, so the download stands in its queue ahead of every frame.
func stopDuringADownload(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	name := recordingName("rover", 1)
	p.store(name, strings.Repeat("x", 2<<20))
	p.drive()
	link.Shape(60_000, 5*time.Millisecond)
	p.script(`import("./assets/link.js").then(({addressOf}) => fetch(addressOf("recordings/%s"))).then((reply) => reply.blob()).catch(() => {})`, name)
	p.await(`["stale", "offline"].includes(document.body.dataset.link)`)
	p.click("#stop")
	p.awaitHalt()
	p.until("the stop latches", p.latched)
	p.awaitText("#state", "Stop not confirmed")
}

func wakeUp(browser context.Context, t *testing.T) {
	p, link := startRover(t, t.TempDir()).openThroughProxy(browser)
	p.script(`const [now, date] = [performance.now(), Date.now()]; performance.now = () => now; Date.now = () => date + 60_000`)
	link.Stall()
	p.awaitText("#state", "Offline")
	p.script("delete performance.now")
	link.Restore()
	p.awaitText("#state", "Ready")
}
