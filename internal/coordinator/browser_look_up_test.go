//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// typeIn puts the focus on an element, and types as a keyboard does.
func (p *tab) typeIn(selector, keys string) {
	p.Helper()
	p.focus(selector)
	p.press(keys)
}

func (p *tab) awaitFocus(text string) {
	p.Helper()
	p.await(fmt.Sprintf("document.activeElement !== document.body && document.activeElement.textContent.includes(%q)", text))
}

// expectReadable checks that no cell of the page's table is cut off or needs a sideways scroll.
func (p *tab) expectReadable(rows string) {
	p.Helper()
	for _, screen := range phones {
		p.useScreen(screen)
		p.await(fmt.Sprintf(`document.documentElement.scrollWidth <= %d && [...document.querySelectorAll("%s :is(td, .field)")]
			.every((cell) => cell.getBoundingClientRect().right <= %[1]d && cell.scrollWidth <= cell.clientWidth + 1)`, screen.width, rows))
	}
}

func lookThingsUp(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir()).openDashboard(browser)
	plotted := func() int { return evaluate[int](p, `document.querySelectorAll(".legend button").length`) }
	p.awaitText("#charts", "drive/twist linear")
	before, commands := plotted(), p.commands.Load()
	p.typeIn("#add-plot", kb.ArrowDown+kb.ArrowDown+kb.ArrowDown)
	p.await(`document.querySelector("#add-plot").selectedIndex === 3`)
	field := evaluate[string](p, `JSON.parse(document.querySelector("#add-plot").value).join(" ")`)
	p.do(chromedp.KeyEvent(kb.Enter))
	p.awaitText("#charts", field)
	if got := plotted(); got != before+1 {
		t.Errorf("%d fields are plotted after one was added to %d", got, before)
	}
	p.awaitFocus("Add a field")
	p.typeIn(".legend button", kb.Enter)
	p.until("the line is removed", func() bool { return plotted() == before })
	p.awaitFocus("Add a field")
	p.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown))
	if p.waitTicks(10); p.commands.Load() != commands {
		t.Error("a key that was meant for the menu drove the robot")
	}

	p.typeIn(`[href="#values"]`, kb.Enter)
	p.awaitText("#value-rows", "safety/status")
	p.expectReadable("#value-rows")
	p.typeIn("#filter", "pose HEAD")
	p.await(`[...document.querySelectorAll("#value-rows .field")].map((field) => field.firstChild.data).join() === "heading"`)
	p.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	p.await(`document.activeElement.matches('.field[aria-pressed="true"]')`)

	p.typeIn(`[href="#systems"]`, kb.Enter)
	p.awaitText("#system-rows", "control/guard")
	p.expectReadable("#system-rows")
	p.typeIn("#look-up", "nonesuch")
	p.awaitText("#matches", "No component, field or system has that name.")
	p.script(`document.querySelector("#look-up").select()`)
	p.typeIn("#look-up", "heading"+kb.Enter)
	p.awaitFocus("body/pose")
	p.awaitRow("#detail", "body/pose", "held by self.Written byestimate/odometryRead by.*Fieldsxnumber, mynumber, mheadingnumber, rad$")
	p.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	p.awaitText("#detail h3", "estimate/odometry")

	name := evaluate[string](p, `document.querySelector(".node title").textContent`)
	p.typeIn(".node", kb.Enter)
	p.await(fmt.Sprintf(`document.activeElement.matches("#detail h3") && document.activeElement.textContent === %q`, name))
}
