//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// The theme's colours for what the map draws.
const (
	pathInk    = "accent"
	scanInk    = "series-2"
	routeInk   = "series-3"
	bodyInk    = "text"
	holdingInk = "warn"
)

// mapScale is an expression for the pixels in a metre, as the map's scale bar gives them.
const mapScale = `((bar) => bar.getBoundingClientRect().width / parseFloat(bar.textContent))(document.querySelector("#map-scale"))`

func TestTheMapInChromium(t *testing.T) {
	runInChromium(t,
		browserCase{"it draws the room and what the robot holds back for", showTheRoom},
		browserCase{"the path joins only what was driven", breakThePath},
	)
}

// inkNear is an expression for whether the map has a colour within 3 pixels of a place, in metres up and left from its middle.
func inkNear(colour string, x, y float64) string { return inkWithin(3, colour, x, y) }

func inkWithin(pixels int, colour string, x, y float64) string {
	return fmt.Sprintf(`((canvas, scale, r) => {
		const {data} = canvas.getContext("2d").getImageData(canvas.width / 2 - %g * scale - r, canvas.height / 2 - %g * scale - r, 2 * r + 1, 2 * r + 1);
		const ink = getComputedStyle(canvas).getPropertyValue("--%s").trim().slice(1);
		return [...new Uint32Array(data.buffer)].some((pixel) => pixel === parseInt("ff" + ink.match(/../g).reverse().join(""), 16));
	})(document.querySelector("#map"), %s, %d)`, y, x, colour, mapScale, pixels)
}

// pinMap puts the robot's present place in the middle of the map, and leaves it there.
func (p *tab) pinMap() {
	p.Helper()
	for _, pressed := range []string{"true", "false"} {
		p.click("#map-follow")
		p.await(fmt.Sprintf(`document.querySelector("#map-follow").ariaPressed === %q`, pressed))
	}
}

// awaitPose waits until the page shows the robot beyond some metres ahead of its start.
func (p *tab) awaitPose(x float64) {
	p.Helper()
	p.await(fmt.Sprintf(`parseFloat(document.querySelector("#pose dd").textContent) > %g`, x))
}

func (r *rig) driveTo(x float64) {
	r.Helper()
	r.until("the robot has got there", func() bool {
		r.set("self", `"drive/teleop": {"linear": 0.7}`)
		return r.sim.Truth().Pose.X > x
	})
	r.set("self", `"drive/teleop": {}`)
}

func showTheRoom(browser context.Context, t *testing.T) {
	// The lidar is off the middle and faces left, and the walls are where a mirror would not put them.
	p := startRover(t, t.TempDir(), "sensors.top={kind: ld19, port: /dev/ttyUSB0, mount: {x: 0.1, y: -0.3, yaw: 1.5707963}}",
		"sensors.side={kind: tfluna, port: /dev/ttyUSB1, mount: {y: -0.1, yaw: -1.5707963}}", "avoid={radius: 0.2}",
		"sim.walls=[[0.7, -0.6, 0.7, 0.3], [-0.5, 1.1, 0.2, 1.1], [-0.3, -0.8, 0.6, -0.8]]").openDashboard(browser)
	p.await(`document.querySelector("#map-silent").textContent === ""`)
	p.pinMap()
	fitted := evaluate[float64](p, mapScale)
	p.click("#map-out")
	p.await(fmt.Sprintf("Math.abs(1.5 * %s - %g) < 1", mapScale, fitted))
	p.await(strings.Join([]string{inkNear(scanInk, 0.7, 0), inkNear(scanInk, 0, 1.1), inkNear(bodyInk, 0, -0.2)}, " && "))
	if evaluate[bool](p, "%s || %s", inkNear(scanInk, 0, -1.1), inkNear(scanInk, -0.7, 0)) {
		t.Error("a wall is drawn where there is none")
	}
	p.awaitText("#holding", "Not holding back")
	p.awaitText("#route-hint", "list drive/route under inputs")
	p.pressUntil("the page says why it holds back", p.holdForward, func() bool {
		return evaluate[bool](p, `document.querySelector("#holding").textContent === "Holding back top sees something in the way" && %s`,
			inkWithin(12, holdingInk, 0.7, 0))
	})
	p.awaitPose(0.3)
	p.await(inkNear(scanInk, 0.7, -0.4)) // the wall stays where it is

	p.expect("POST systems/lidar%2Fsense/pause", "", 200)
	p.awaitText("#map-silent", "No current reading from top")
	p.await("!" + inkNear(scanInk, 0, 1.1))
	p.click("#map-follow")
	p.await(inkNear(bodyInk, 0, -0.2) + " && " + inkNear(scanInk, 0, -0.8)) // the range sensor's is left
	p.until("the unseen way is marked behind the robot", func() bool {
		p.set("self", `"drive/teleop": {"linear": -0.5}`)
		behind := -0.2 - 26/evaluate[float64](p, mapScale)
		return p.shows("#holding", "top has no current reading") && evaluate[bool](p, "%s", inkNear(holdingInk, behind, 0))
	})
	p.expect("POST systems/odometry/pause", "", 200)
	p.awaitText("#path-card .stale-sign", "Stale")
	p.await("!" + inkNear(scanInk, 0, -0.8))
}

func breakThePath(browser context.Context, t *testing.T) {
	r := startRover(t, t.TempDir(), routeInputs)
	p, link := r.openThroughProxy(browser)
	p.script(`import("./assets/path.js").then((module) => { window.path = module; })`)
	p.pinMap()
	p.driveTo(0.3)
	p.awaitPose(0.3)
	p.await(inkNear(pathInk, 0.15, 0))

	link.Cut()
	p.awaitText("#state", "Offline")
	from := p.sim.Truth().Pose.X
	p.driveTo(from + 0.4)
	link.Restore()
	p.awaitPose(from + 0.35)
	if !evaluate[bool](p, "%s && !%s", inkNear(pathInk, 0.15, 0), inkNear(pathInk, from+0.25, 0)) {
		t.Error("the path must keep what was seen, and leave out what was not")
	}

	if evaluate[bool](p, `(() => {
		const pose = page.valueOf("self", "body/pose");
		pose.y += 0.5;
		path.recordPath();
		pose.y -= 0.5;
		return path.pathPoints().at(-1).joined;
	})()`) {
		t.Error("a jump of the pose is drawn as driven")
	}

	// The robot restarts. The page is made to forget the time, as if the new run had outlasted the old one meanwhile.
	p.use("#route-draw")
	p.clickMap(0.5, 0.5)
	p.awaitText("#route-count", "1 of")
	link.Cut()
	p.awaitText("#state", "Offline")
	p.rig = r.restart(routeInputs, "api.listen="+strings.TrimPrefix(r.url, "http://"))
	p.script("page.world.nowMs = 0")
	link.Restore()
	p.awaitText("#toast", "the route that you drew is gone")
	p.await(`document.querySelector("#route-drawing").hidden && !` + inkNear(pathInk, 0.15, 0))

	p.await(`document.body.dataset.link === "live" && page.ageOf("self", "safety/status") < 500`)

	// A mouse drags the map.
	p.mouse(chromedp.MousePressed, "#map", 0.5, 0.5)
	p.mouse(chromedp.MouseMoved, "#map", 0.25, 0.5)
	p.mouse(chromedp.MouseReleased, "#map", 0.25, 0.5)
	p.await(inkNear(bodyInk, 0, math.Round(p.boxOf("#map").Width/4)/evaluate[float64](p, mapScale)))
}

// onMap returns a place in metres from the map's middle as fractions of its size.
func (p *tab) onMap(x, y float64) (across, down float64) {
	p.Helper()
	box, scale := p.boxOf("#map"), evaluate[float64](p, mapScale)
	return 0.5 - y*scale/box.Width, 0.5 - x*scale/box.Height
}

func (p *tab) clickMap(x, y float64) {
	p.Helper()
	p.showEnabled("#map")
	across, down := p.onMap(x, y)
	p.mouse(chromedp.MousePressed, "#map", across, down)
	p.mouse(chromedp.MouseReleased, "#map", across, down)
}
