//go:build integration

package coordinator_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func startChromium(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, cancel := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(cancel)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(browser, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is a robot's dashboard in Chromium.
type tab struct {
	*rig
	ctx   context.Context
	close func()
}

// openTab fails the test if the page throws, or breaks its security policy.
func (r *rig) openTab(browser context.Context, address string) *tab {
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewWindow(false))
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
	r.Cleanup(func() { cancel(); <-heard })
	p.do(chromedp.Navigate(address))
	return p
}

func (r *rig) openDashboard(browser context.Context) *tab {
	p := r.openTab(browser, r.url+"/?token="+r.token)
	p.awaitText("#state", "Ready")
	return p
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

func (p *tab) await(expression string) {
	p.Helper()
	p.until(expression, func() bool { return evaluate[bool](p, "Boolean(%s)", expression) })
}

func (p *tab) awaitText(selector, text string) {
	p.Helper()
	p.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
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
