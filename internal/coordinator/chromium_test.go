//go:build integration

package coordinator_test

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// chromium is the one browser of all the tests.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	// A whole Chromium will do, but it spends more on its own windows than on the page.
	if shell, err := exec.LookPath("chromium-headless-shell"); err == nil {
		options = append(options, chromedp.ExecPath(shell))
	}
	allocator, end := chromedp.NewExecAllocator(context.Background(), options...)
	browser, disconnect := chromedp.NewContext(allocator)
	afterTests = func() { disconnect(); end() }
	return browser, chromedp.Do(browser, chromedp.Navigate("about:blank"))
})

// windows limits the cases that run at once. Each takes half a core, and a starved page will not drive.
var windows = make(chan struct{}, 3)

// browserCase is a test that opens its pages in the shared browser.
type browserCase struct {
	name string
	run  func(context.Context, *testing.T)
}

func runInChromium(t *testing.T, cases ...browserCase) {
	t.Parallel()
	browser, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			windows <- struct{}{}
			defer func() { <-windows }()
			c.run(browser, t)
		})
	}
}
