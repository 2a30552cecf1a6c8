//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

func TestSettingsAndRecordingsInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"a setting changes only when it is applied", tuneFromThePage},
		browserCase{"a finger downloads the recording and the link stays", downloadFromThePage},
	)
}

func tuneFromThePage(shared context.Context, t *testing.T) {
	const row, field = "#setting-rows li", `[aria-label="New value of drive.max_speed"]`
	p := startRover(t, t.TempDir()).openDashboard(shared)
	write := func(text string) {
		p.await(fmt.Sprintf("(document.querySelector(%q).select(), true)", field))
		p.do(chromedp.SendKeys(field, text))
	}
	p.click(`[href="#recordings"]`)
	p.awaitText("#recordings-note", "Recording is off")
	p.click(`[href="#settings"]`)
	p.awaitText(row, "Config 0.8 m/s · allowed 0.001 to 0.8 m/s")

	write(" 0.9") // the space is no stop
	p.expect("PATCH tuning", `{"set": {"drive.max_speed": 0.5}}`, 200)
	p.awaitText(row+" .value", "0.5 m/s")
	p.use(row + " .apply") // which sends what was typed, and not the robot's new value
	p.awaitText(row+" .trouble", "0.9 is above the 0.8")
	p.awaitText("#state", "Ready")

	write("0.25")
	p.click("#settings-page h2") // the field loses the focus
	p.waitTicks(20)
	p.expect("GET tuning", "", 200, `"value":0.5,`)
	p.do(chromedp.SendKeys(field, "\r"))
	p.awaitText(row+" .value", "0.25 m/s")
	p.use(row + " .save")
	p.awaitText(row, "saved 0.25 m/s")
	p.use(row + " .reset")
	p.awaitText(row+" .value", "0.8 m/s")
	p.expect("GET tuning", "", 200, `"value":0.8,"config":0.8,"saved":0.25`)
	p.use(row + " .save")
	p.await(fmt.Sprintf(`!document.querySelector(%q).textContent.includes("saved")`, row))
}

func downloadFromThePage(shared context.Context, t *testing.T) {
	p, folder := startRover(t, t.TempDir(), "record.enabled=true").openDashboard(shared), t.TempDir()
	_, err := chromedp.Call(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.must(err)
	p.useScreen(upright)
	p.script(`location.hash = "#recordings"`)
	p.awaitText("#recording-rows li", "SimulatedBeing written")
	p.script(`addEventListener("beforeunload", () => { window.left = true; }), WebSocket = class { constructor() { window.left = true; } static OPEN = 1; }`)
	p.tap(p.finger(1, "#recording-rows .download[href]", 0.5, 0.5))
	saved := filepath.Join(folder, filepath.Base(p.robot.Recordings()[0]))
	p.until("the file is saved", func() bool {
		info, err := os.Stat(saved)
		return err == nil && info.Size() > 0
	})
	expectWhole(t, saved)
	if !evaluate[bool](p, `!window.left && location.hash === "#recordings"`) {
		t.Error("the page let go of its link")
	}
}
