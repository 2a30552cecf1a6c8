//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const topSpeedThumb = `[aria-label="Top speed"]`

func TestTheKeysInChromium(t *testing.T) {
	browser := startChromium(t)
	t.Run("they drive unless a control has a use for them", func(t *testing.T) { shareTheKeys(browser, t) })
	t.Run("top speed is remembered and never raised", func(t *testing.T) { rememberTopSpeed(browser, t) })
	t.Run("the form takes a pasted address", func(t *testing.T) { pasteTheAddress(browser, t) })
}

func (p *tab) focus(selector string) {
	p.Helper()
	p.await(fmt.Sprintf("(document.querySelector(%q)?.focus(), document.activeElement.matches(%[1]q))", selector))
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
		evaluate[bool](p, `(document.querySelector("#drive-card").append(Object.assign(document.createElement(%q), {id: "typed"})), true)`, tag)
		p.focus("#typed")
		p.holdBriefly("KeyW")
		evaluate[bool](p, `(document.querySelector("#typed").remove(), true)`)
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

func (p *tab) autoIsOn() bool { return evaluate[bool](p, `document.querySelector("#auto").checked`) }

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
		evaluate[bool](p, `(localStorage.setItem("cognet.top-speed.v1.rover.simulated", %q), true)`, stored)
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
