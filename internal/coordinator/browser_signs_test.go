//go:build integration

package coordinator_test

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/safety"
)

func TestTheDashboardsSigns(t *testing.T) {
	runInChromium(t,
		browserCase{"it says what ended auto and who else drives", tellOfOthers},
		browserCase{"it names MQTT and a gamepad as drivers", nameOtherDrivers},
		browserCase{"it says that a brief stop cancelled a goal", tellOfALostGoal},
		browserCase{"it warns of the battery and says why a release is refused", tellOfTheBattery},
		browserCase{"a second tap does nothing and space stops outside text", tapTwice},
	)
}

func (r *rig) strike(kind, target string, on bool, amount float64) {
	r.Helper()
	throw, err := r.sim.Fault(kind, target)
	r.must(err)
	r.must(throw(on, amount))
}

// stopBriefly stops the robot for one tick, by a stop and its release in one request.
func (r *rig) stopBriefly(robot string) {
	r.Helper()
	r.until("it is stopped and released", func() bool {
		_, _ = r.send("POST /api/v1/ecs/"+robot+"/coordinator/mutations", `{"mutations": [
			{"entity_id": "self", "set_components": {"safety/stop": {"engaged": true}}},
			{"entity_id": "self", "set_components": {"safety/stop": {"engaged": false}}}]}`)
		return !inWorld[safety.Stop](r).Engaged
	})
}

func tellOfOthers(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.pressUntil("the wheels turn", p.holdForward, p.turning)
	p.awaitText("#state", "Active")
	if p.shows("#banner", "Someone else") {
		t.Error("the page takes itself for another driver")
	}
	p.key(input.DispatchKeyEventTypeKeyUp, "KeyW", false)
	p.awaitText("#state", "Ready")

	p.turnAutoOnUntilShown()
	p.stopBriefly("rover")
	p.awaitText("#banner", "The robot stopped for a moment. Reason: ")
	p.awaitText("#banner", "Auto was turned off.")

	other := p.openFeed()
	other.readUntil("both other drivers are named, and the notice has gone", func() bool {
		other.command("drive/teleop", `{"linear": 0.1}`, other.last.Frame.NowMS)
		p.set("self", `"drive/teleop": {"linear": 0.1}`)
		return p.shows("#banner", "Commands come by HTTP, from 127.0.0.1 and another page, at 127.0.0.1.") && !p.shows("#banner", "for a moment")
	})
}

func nameOtherDrivers(browser context.Context, t *testing.T) {
	b, err := broker.Start(broker.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	address := "tcp://" + b.Address()
	p := startRover(t, t.TempDir(), "mqtt.broker="+address, "sensors.pad={kind: gamepad}").openDashboard(browser)
	client := mqtttest.Connect(t, address, "nothing")
	p.pressUntil("both are named", func() {
		client.Send("cognet/rover/self/drive/teleop/set", `{"linear": 0.1}`)
		p.strike("dead_man", "pad", false, 0)
		p.waitTicks(10)
		p.strike("dead_man", "pad", true, 0)
	}, func() bool {
		return p.shows("#banner", "Someone else is driving. Commands come by MQTT and the gamepad sensors.pad.")
	})
}

func tellOfALostGoal(browser context.Context, t *testing.T) {
	p := startRobot(t, "arm", t.TempDir()).openDashboard(browser)
	p.pressUntil("the page says so", func() {
		p.send("POST /api/v1/ecs/arm/coordinator/mutations", `{"mutations": [{"entity_id": "elbow_flex", "set_components": {"joint/goal": {"position": 1}}}]}`)
		p.stopBriefly("arm")
	}, func() bool { return p.shows("#banner", "The joints' goals were cancelled.") })
}

func tellOfTheBattery(browser context.Context, t *testing.T) {
	r := startRover(t, t.TempDir(), "battery={empty: 11.5, full: 16}")
	r.strike("battery", "", true, 12)
	p := r.openDashboard(browser)
	p.awaitText("#banner", "The battery is low")
	p.strike("battery", "", true, 9)
	p.awaitText("#banner", "the battery is flat")
	p.pressUntil("the page says why the stop stays", func() { p.click("#release") }, func() bool {
		return p.shows("#banner", "The release was refused. Reason: its cause has not ended.")
	})

	// A controller that measures no voltage takes five seconds to say so, so this is its value.
	const withoutReading = `Promise.all([import("./assets/world.js"), import("./assets/vitals.js")]).then(([{valueOf}, {showVitals}]) => {
		valueOf("self", "power/battery").voltage = 0;
		showVitals();
		window.vitals = document.querySelector("#vitals dd").textContent;
	})`
	p.script("%s", withoutReading)
	p.await(`window.vitals === "No reading"`)
}

// secondTaps makes each second tap in the very turn in which its target appears, as no machine's load can delay that.
const secondTaps = `import("./assets/safety.js").then(({mayMove}) => {
	const [release, auto] = [document.querySelector("#release"), document.querySelector("#auto")];
	window.taps = [];
	new MutationObserver(([{oldValue}]) => {
		if (release.hidden === (oldValue !== null)) return;
		taps.push(release.hidden ? mayMove() || !auto.disabled : !release.disabled);
		(release.hidden ? auto : release).click();
	}).observe(release, {attributeFilter: ["hidden"], attributeOldValue: true});
})`

func tapTwice(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.script("%s", secondTaps)
	p.await("window.taps")
	space := func(field string) {
		p.script(`document.body.appendChild(Object.assign(document.createElement("input"), {type: %q})).focus()`, field)
		p.do(chromedp.KeyEvent(" "))
	}
	space("text")
	p.await(`document.activeElement.value === " "`)
	if p.waitTicks(20); p.latched() {
		t.Fatal("a space in a text field stopped the robot")
	}
	space("checkbox")
	p.await(`!document.querySelector("#release").hidden && !document.querySelector("#release").disabled`)
	if !p.latched() {
		t.Fatal("a second tap released the stop")
	}
	p.pressUntil("the stop is released", func() { p.click("#release") }, func() bool { return evaluate[bool](p, "taps.length > 1") })
	p.await(`(scrollTo(0, 0), !document.querySelector("#auto").disabled)`)
	if evaluate[bool](p, "taps.some(Boolean)") || inWorld[safety.Auto](p.rig).Enabled {
		t.Errorf("a second tap was taken: %v", evaluate[[]bool](p, "taps"))
	}

	p.pressUntil("the switch turns auto on", func() { p.click("#auto") }, func() bool { return p.shows("#state", "Auto") })
}
