//go:build integration

package coordinator_test

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const topSpeedThumb = `[aria-label="Top speed"]`

func TestTheKeysInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"they drive unless a control has a use for them", shareTheKeys},
		browserCase{"top speed is remembered and never raised", rememberTopSpeed},
		browserCase{"the form takes a pasted address", pasteTheAddress},
	)
}

func (p *tab) sliderValue(thumb string) float64 {
	p.Helper()
	return evaluate[float64](p, "Number(document.querySelector(%q).ariaValueNow)", thumb)
}

// holdBriefly holds a key for long enough to drive.
func (p *tab) holdBriefly(code string) {
	p.Helper()
	p.awaitUnlocked()
	p.down(code)()
	p.waitTicks(8)
	p.up(code)()
}

func (p *tab) expectArrowDrives(after string) {
	p.Helper()
	p.pressUntil("Up drives after "+after, p.down("ArrowUp"), func() bool { return evaluate[bool](p, "commands.some((c) => c.value.linear > 0)") })
	p.up("ArrowUp")()
	p.await("commands.at(-1).value.linear === 0 && commands.splice(0)")
}

func shareTheKeys(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	p.watchCommands()
	p.focus("#add-plot")
	p.press(kb.ArrowDown)
	p.holdBriefly("ArrowDown")
	p.expectNoMotionAsked("Down in the menu")

	// Any field will do, and it keeps the keys when it is taken from the page.
	for _, tag := range []string{"input", "textarea"} {
		p.click("h1")
		p.script(`document.querySelector("#drive-card").append(Object.assign(document.createElement(%q), {id: "typed"}))`, tag)
		p.focus("#typed")
		p.holdBriefly("KeyW")
		p.script(`document.querySelector("#typed").remove()`)
		p.holdBriefly("KeyW")
		p.expectNoMotionAsked("typing in a " + tag)
	}
	p.awaitText("#drive-hint", "to drive by keys")

	p.scrollToTop()
	p.click(topSpeedThumb)
	p.expectArrowDrives("a click on Top speed")
	p.awaitText("#limit-text", "0.40 m/s")
	p.focus(topSpeedThumb)
	p.holdBriefly("ArrowDown")
	p.awaitText("#limit-text", "0.36 m/s")
	p.expectNoMotionAsked("Down on Top speed")

	p.scrollToTop()
	p.pressUntil("auto is on", func() { p.click("#auto") }, p.autoIsOn)
	p.expectArrowDrives("a click on Auto")
}

func rememberTopSpeed(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	expectOnReload := func(speed string) {
		t.Helper()
		p.do(chromedp.Reload())
		p.awaitText("#limit-text", speed)
	}
	p.slideTo(topSpeedThumb, -0.05)
	expectOnReload("0.08 m/s")
	p.watchCommands()
	p.pressUntil("it drives", p.holdForward, func() bool { return evaluate[bool](p, "commands.length > 0") })
	p.await("Math.abs(commands[0].value.linear - 0.08) < 1e-9")

	for stored, speed := range map[string]string{
		`{"share": 1, "speed": 0.2}`:  "0.20 m/s", // drive.max_speed has been raised since
		`{"share": 0.25, "speed": 1}`: "0.20 m/s", // or lowered
		`{"share": 7`:                 "0.08 m/s",
	} {
		p.script(`localStorage.setItem("cognet.top-speed.v1.rover.simulated", %q)`, stored)
		expectOnReload(speed)
	}
}

func pasteTheAddress(browser context.Context, t *testing.T) {
	r := startRover(t, t.TempDir())
	p := r.openTab(browser, r.url)
	p.do(chromedp.SendKeys("input", "x"+kb.Enter), chromedp.WaitVisible("#wrong"))
	p.focus("input")
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: r.url + "/?token=" + r.token + " "})
	p.must(err)
	p.do(chromedp.KeyEvent(kb.Enter), chromedp.WaitVisible("#stick"))
	p.awaitText("#state", "Ready")
}
