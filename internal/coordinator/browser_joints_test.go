//go:build integration

package coordinator_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	elbowThumb = `[aria-label="Goal of elbow_flex"]`
	elbowRow   = "li:has(" + elbowThumb + ")"
)

func TestJointsInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"an arm is worked by the keyboard", workTheArm},
		browserCase{"a stop ends a drag", stopInMidDrag},
		browserCase{"what a joint does not measure is not zero", showNoEncoder},
	)
}

func (p *tab) elbow() float64 { return p.sim.Truth().Joints["elbow_flex"].Position }

// commandElbow commands it afresh now and then, because a slow machine that holds up the robot ends a command, and auto.
func (p *tab) commandElbow(command, shown string) {
	p.Helper()
	p.pressUntil("the elbow's row says "+shown, func() {
		p.set("self", `"safety/auto": {"enabled": true}`)
		p.set("elbow_flex", command)
	}, func() bool {
		return evaluate[bool](p, "document.querySelector(%q).textContent.includes(%q)", elbowRow, shown)
	})
}

func workTheArm(browser context.Context, t *testing.T) {
	p := startRobot(t, "arm", t.TempDir(), "name=rover", "inputs=[joint/goal, joint/auto]").openDashboard(browser)
	p.awaitText(elbowRow, "held")
	p.awaitText(elbowRow, "-1.601.60")
	const order = "shoulder_pan,shoulder_lift,elbow_flex,wrist_flex,wrist_roll,gripper"
	if got := evaluate[string](p, `[...document.querySelectorAll("#joints .name")].map((name) => name.textContent).join()`); got != order {
		t.Errorf("the joints are %s", got)
	}

	p.pressUntil("Enter turns auto on", func() { p.focus("#auto"); p.press(kb.Enter) }, p.autoIsOn)
	p.watchCommands()
	p.key(input.DispatchKeyEventTypeKeyDown, "Enter", true)
	p.pressUntil("the third Tab reaches the elbow", func() { p.focus("#auto"); p.press(kb.Tab, kb.Tab, kb.Tab) }, func() bool {
		return evaluate[bool](p, "document.activeElement.matches(%q)", elbowThumb)
	})
	p.press(kb.End, kb.PageUp, kb.PageDown, kb.Home)
	box := p.boxOf(elbowThumb)
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{
		Type: input.DispatchMouseEventTypeMouseWheel, X: box.X + box.Width/2, Y: box.Y + box.Height/2, DeltaX: 40, DeltaY: 40,
	})
	p.must(err)
	p.expectNoMotionAsked("a held Enter, the keys that leap, or the wheel")

	from := p.sliderValue(elbowThumb)
	p.pressUntil("an arrow sends a goal", func() { p.press(kb.ArrowRight) }, func() bool { return evaluate[bool](p, "commands.length > 0") })
	if goal := evaluate[float64](p, "commands[0].value.position"); math.Abs(goal-from-0.02) > 0.006 {
		t.Errorf("one press went from %g to %g", from, goal)
	}
	p.commandElbow(`"joint/goal": {"position": 0.25}`, "goal 0.25")

	p.pressUntil("Enter hands the joint back", func() {
		p.commandElbow(`"joint/goal": {"position": 0.25}`, "goal 0.25")
		p.script(`document.querySelector('[aria-label="Hand back elbow_flex"]').focus()`)
		p.press(kb.Enter)
	}, func() bool { return evaluate[bool](p, "commands.some((c) => c.value.release)") })
	p.until("the goal is gone", func() bool {
		_, elbow := p.send("GET entities/elbow_flex", "")
		return !strings.Contains(elbow, `"joint/goal"`)
	})
	p.commandElbow(`"joint/auto": {"position": 0.1}`, "obeys joint/auto")
}

func stopInMidDrag(browser context.Context, t *testing.T) {
	p := startRobot(t, "arm", t.TempDir(), "name=rover").openDashboard(browser)
	p.watchCommands()
	across := 0.6
	drag := func() { across += 0.02; p.mouse(chromedp.MouseMoved, elbowRow, across, 0.5) }
	take := func() {
		p.mouse(chromedp.MouseReleased, "header", 0, 0)
		p.mouse(chromedp.MousePressed, elbowThumb, 0.5, 0.5)
		drag()
	}
	repeat := func() { p.key(input.DispatchKeyEventTypeKeyDown, "ArrowRight", true) }
	for name, c := range map[string]struct{ press, goOn func() }{
		"thumb": {take, drag},
		"key":   {func() { p.focus(elbowThumb); p.down("ArrowRight")() }, repeat},
	} {
		p.pressUntil("the "+name+" sends a goal", c.press, func() bool { return evaluate[bool](p, "commands.splice(0).length > 0") })
		p.set("self", `"safety/stop": {"engaged": true}`)
		p.awaitText("#banner", "safety/stop was engaged")
		p.await(`document.querySelector("[aria-disabled=true]")`)
		p.pressUntil("the stop is released", func() { p.set("self", `"safety/stop": {"engaged": false}`) }, func() bool {
			return evaluate[bool](p, `!document.querySelector("[aria-disabled=true]")`)
		})
		c.goOn()
		p.expectNoMotionAsked("a " + name + " that was held through a stop")
	}
}

func showNoEncoder(browser context.Context, t *testing.T) {
	p := startRobot(t, "kits/jetbot", t.TempDir(), "cameras=null").openDashboard(browser)
	p.awaitText("#joints li", "–no encoder")
	if evaluate[bool](p, `document.querySelector("#joints").textContent.includes("0.00 rad")`) {
		t.Error("a wheel without an encoder has a reading")
	}
}
