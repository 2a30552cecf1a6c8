//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/safety"
)

// tab is a robot's dashboard in Chromium.
type tab struct {
	*rig
	ctx   context.Context
	close func()
}

// openTab opens a window of its own. It fails the test if the page throws, or breaks its security policy.
func (r *rig) openTab(browser context.Context, address string) *tab {
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	p, messages, heard := &tab{r, ctx, cancel}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Source == "security" {
				r.Errorf("the page says: %v", m)
			}
		}
	}()
	r.Cleanup(func() {
		if r.Failed() {
			signs, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`[...document.querySelectorAll("#state, #banner:not([hidden]) p, #toast")].map((sign) => sign.textContent).join(" | ")`))
			r.Logf("the page's signs: %s", signs)
		}
		cancel()
		<-heard
	})
	p.keepFocus(true)
	p.do(chromedp.Navigate(address))
	return p
}

// keepFocus keeps another test's window from taking the focus, at which the page would let go.
func (p *tab) keepFocus(keep bool) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: keep})
	p.must(err)
}

func (r *rig) openDashboard(browser context.Context) *tab {
	p := r.openTab(browser, r.url+"/?token="+r.token)
	p.awaitText("#state", "Ready")
	return p
}

// openThroughProxy also gives the page world.js under the name "page".
func (r *rig) openThroughProxy(browser context.Context) (*tab, *mqtttest.Proxy) {
	link := mqtttest.NewProxy(r.T, strings.Replace(r.url, "http", "tcp", 1))
	p := r.openTab(browser, strings.Replace(link.URL, "tcp", "http", 1)+"/?token="+r.token)
	p.awaitText("#state", "Ready")
	p.script(`import("./assets/world.js").then((module) => { window.page = module; })`)
	p.await("window.page")
	return p, link
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.ctx, steps...))
}

func evaluate[T any](p *tab, format string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	p.must(err)
	return value
}

// script runs statements in the page.
func (p *tab) script(format string, args ...any) {
	p.Helper()
	evaluate[bool](p, "{ %s; } true", fmt.Sprintf(format, args...))
}

// until asks less often than the rig's, since each question takes time from the page.
func (p *tab) until(what string, holds func() bool) {
	p.Helper()
	p.pollUntil(25*time.Millisecond, what, holds)
}

func (p *tab) await(expression string) {
	p.Helper()
	p.until(expression, func() bool { return evaluate[bool](p, "Boolean(%s)", expression) })
}

func (p *tab) textIn(selector string) string {
	p.Helper()
	return evaluate[string](p, `document.querySelector(%q)?.textContent ?? ""`, selector)
}

func (p *tab) shows(selector, text string) bool { return strings.Contains(p.textIn(selector), text) }

func (p *tab) awaitText(selector, text string) {
	p.Helper()
	p.until(fmt.Sprintf("%s shows %q", selector, text), func() bool { return p.shows(selector, text) })
}

func (p *tab) focus(selector string) {
	p.Helper()
	p.await(fmt.Sprintf("(document.querySelector(%q)?.focus(), document.activeElement.matches(%[1]q))", selector))
}

// rectangle is where an element is on the screen, in CSS pixels.
type rectangle struct{ X, Y, Width, Height float64 }

// boxOf waits until an element is shown.
func (p *tab) boxOf(selector string) rectangle {
	p.Helper()
	p.await(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector))
	return evaluate[rectangle](p, "document.querySelector(%q).getBoundingClientRect().toJSON()", selector)
}

// mouse acts at a place in an element, as fractions of its size from its top left. It moves with its button down.
func (p *tab) mouse(kind input.DispatchMouseEventType, selector string, across, down float64) {
	p.Helper()
	box := p.boxOf(selector)
	event := input.DispatchMouseEventParams{Type: kind, X: box.X + across*box.Width, Y: box.Y + down*box.Height, Button: "left", ClickCount: 1}
	if kind != chromedp.MouseReleased {
		event.Buttons = 1
	}
	_, err := chromedp.Call(p.ctx, input.DispatchMouseEvent, event)
	p.must(err)
}

// push takes the knob of #stick or #slide with the mouse, and holds it at a place in that control.
func (p *tab) push(control string, across, down float64) {
	p.Helper()
	p.mouse(chromedp.MousePressed, control, 0.5, 0.5)
	p.mouse(chromedp.MouseMoved, control, across, down)
}

// slideTo drags a slider's thumb with the mouse, to a share of the way along its track.
func (p *tab) slideTo(thumb string, share float64) {
	p.Helper()
	track := ".track:has(" + thumb + ")"
	p.mouse(chromedp.MousePressed, thumb, 0.5, 0.5)
	p.mouse(chromedp.MouseMoved, track, share, 0.5)
	p.mouse(chromedp.MouseReleased, track, share, 0.5)
}

func (p *tab) click(selector string) {
	p.Helper()
	p.mouse(chromedp.MousePressed, selector, 0.5, 0.5)
	p.mouse(chromedp.MouseReleased, selector, 0.5, 0.5)
}

func (p *tab) key(kind input.DispatchKeyEventType, code string, repeat bool) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: strings.TrimPrefix(code, "Key"), AutoRepeat: &repeat})
	p.must(err)
}

func (p *tab) down(codes ...string) func() {
	return func() {
		for _, code := range codes {
			p.key(input.DispatchKeyEventTypeKeyDown, code, false)
		}
	}
}

func (p *tab) up(code string) func() {
	return func() { p.key(input.DispatchKeyEventTypeKeyUp, code, false) }
}

// press presses and releases keys such as kb.Tab, with all that the browser itself does for them.
func (p *tab) press(keys ...string) {
	p.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// phone is a touch screen, in CSS pixels.
type phone struct {
	name          string
	width, height int64
}

// The smallest screens that the page is made for.
var (
	upright  = phone{"upright", 360, 640}
	sideways = phone{"sideways", 667, 375}
	phones   = []phone{upright, sideways}
)

// useScreen shows the top of the page on a phone.
func (p *tab) useScreen(screen phone) {
	p.Helper()
	p.do(chromedp.EmulateViewport(screen.width, screen.height, chromedp.EmulateTouch))
	p.await(fmt.Sprintf("(scrollTo(0, 0), innerWidth === %d && innerHeight === %d)", screen.width, screen.height))
}

func (p *tab) scrollToTop() {
	p.Helper()
	p.await("(scrollTo(0, 0), scrollY === 0)")
}

// awaitUnlocked waits until the stick and the sliders would obey.
func (p *tab) awaitUnlocked() {
	p.Helper()
	p.await(`document.querySelector(".thumb") && !document.querySelector(".locked, .thumb[aria-disabled=true]")`)
}

// finger is a touch at a place in an element, as fractions of its size from its top left.
func (p *tab) finger(id float64, selector string, across, down float64) *input.TouchPoint {
	p.Helper()
	box := p.boxOf(selector)
	return &input.TouchPoint{ID: &id, X: box.X + across*box.Width, Y: box.Y + down*box.Height}
}

// moved is the same finger, some pixels to the right and down.
func moved(finger *input.TouchPoint, right, down float64) *input.TouchPoint {
	return &input.TouchPoint{ID: finger.ID, X: finger.X + right, Y: finger.Y + down}
}

// touch puts fingers down, moves them or lifts them. To lift them all, name none.
func (p *tab) touch(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
	p.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)})
	p.must(err)
}

func (p *tab) lift() {
	p.Helper()
	p.touch(input.DispatchTouchEventTypeTouchEnd)
}

func (p *tab) tap(finger *input.TouchPoint) {
	p.Helper()
	p.touch(input.DispatchTouchEventTypeTouchStart, finger)
	p.lift()
}

// drag puts a finger down and moves it by some pixels, in a few steps. It stays down.
func (p *tab) drag(finger *input.TouchPoint, right, down float64) {
	p.Helper()
	p.touch(input.DispatchTouchEventTypeTouchStart, finger)
	for _, share := range []float64{0.3, 0.6, 1} {
		p.touch(input.DispatchTouchEventTypeTouchMove, moved(finger, share*right, share*down))
	}
}

func (p *tab) swipe(finger *input.TouchPoint, right, down float64) {
	p.Helper()
	p.drag(finger, right, down)
	p.lift()
}

// pressUntil presses afresh now and then, because the page rightly lets go of
// the controls whenever a slow machine holds up the robot.
func (p *tab) pressUntil(what string, press func(), holds func() bool) {
	p.Helper()
	var pressed time.Time
	p.until(what, func() bool {
		if time.Since(pressed) > time.Second {
			press()
			pressed = time.Now()
		}
		return holds()
	})
}

func (p *tab) turning() bool { return p.wheelSpeed() > 3 }

func (p *tab) holdForward() { p.key(input.DispatchKeyEventTypeKeyDown, "KeyW", false) }

// expectStill repeats the held key as a keyboard does.
func (p *tab) expectStill() {
	p.Helper()
	p.awaitText("#state", "Ready")
	p.key(input.DispatchKeyEventTypeKeyDown, "KeyW", true)
	p.expectNoCommand()
}

func (p *tab) autoIsOn() bool { return evaluate[bool](p, `document.querySelector("#auto").checked`) }

// releaseStop presses Release until the robot is free.
func (p *tab) releaseStop() {
	p.Helper()
	p.pressUntil("the stop is released", func() { p.clickIfOffered("#release") }, func() bool { return !inWorld[safety.Status](p.rig).Latched })
}

// clickIfOffered leaves alone a button that is hidden or disabled.
func (p *tab) clickIfOffered(selector string) {
	p.Helper()
	box := evaluate[rectangle](p, `((b) => b.checkVisibility() && !b.disabled ? (b.scrollIntoView({block: "center"}), b.getBoundingClientRect().toJSON()) : {})(document.querySelector(%q))`, selector)
	if box.Width > 0 {
		p.do(chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2))
	}
}
