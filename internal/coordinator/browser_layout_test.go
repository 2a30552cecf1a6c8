//go:build integration

package coordinator_test

import (
	"context"
	"testing"
)

func TestTheLayoutInChromium(t *testing.T) {
	runInChromium(t, browserCase{"what matters is in view", keepInView})
}

func keepInView(browser context.Context, t *testing.T) {
	p := startRover(t, t.TempDir(), brokenRules).openDashboard(browser)
	p.awaitText("#troubles", "division by zero")
	p.await(`document.querySelector("#troubles").getBoundingClientRect().top < document.querySelector("#stick").getBoundingClientRect().bottom`)
	p.await(`((tops) => tops.length === 3 && new Set(tops).size === 1)([...document.querySelectorAll(".uplot")].map((plot) => plot.getBoundingClientRect().top))`)

	p.set("self", `"safety/stop": {"engaged": true}`)
	p.awaitText("#state", "Stopped")
	for _, screen := range phones {
		p.useScreen(screen)
		p.expectInView(screen.name, `#vitals [data-label="Battery"]`, "#release")
	}

	p.useScreen(upright)
	p.click(`[href="#systems"]`)
	p.await(`((graph) => graph.width > innerWidth && Math.abs(graph.left + graph.right - innerWidth) < 4)(document.querySelector("#graph").getBoundingClientRect())`)

	p.click(`[href="#values"]`)
	p.awaitText("#value-rows", "body/imu")
	p.await(`new Set([...document.querySelectorAll("#value-rows .field:enabled:not([hidden])")].map((field) => field.offsetWidth)).size === 1`)
}
