package address

import (
	"net"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestTheLoginEndsWhereTheHostBegins(t *testing.T) {
	for source, want := range map[string]string{
		"RTSP://cam/live":                       "rtsp://cam/live",
		"rtsp://admin@cam":                      "rtsp://admin:@cam",
		"rtsp://admin:Sun#flower@cam/live":      "rtsp://admin:Sun%23flower@cam/live",
		"rtsp://admin:a/b@cam":                  "rtsp://admin:a%2Fb@cam",
		"rtsp://admin:12/b@cam/live":            "rtsp://admin:12%2Fb@cam/live",
		"rtsp://admin:p@ss/word@cam/live":       "rtsp://admin:p%40ss%2Fword@cam/live",
		"rtsp://admin:p@s/w?a=b@10.0.0.2":       "rtsp://admin:p%40s%2Fw%3Fa=b@10.0.0.2",
		"rtsp://me@work.org:a b@[fe80::1]:554/": "rtsp://me%40work.org:a%20b@[fe80::1]:554/",
		"rtsp://admin:p@ss#1@cam":               "rtsp://admin:p%40ss%231@cam",
		"rtsp://admin:100%@cam":                 "rtsp://admin:100%25@cam",
		"rtsp://admin:a%23b@cam":                "rtsp://admin:a%23b@cam rtsp://admin:a%2523b@cam",
		"rtsp://admin:#%41@cam":                 "rtsp://admin:%23%2541@cam rtsp://admin:%23A@cam",
		"http://cam/video?pwd=hun@ter2/x":       "http://cam/video?pwd=hun@ter2/x",
		"http://cam:81/img@2x.jpg":              "http://cam:81/img@2x.jpg",
		"http://10.0.0.2:81/a@b/c":              "http://10.0.0.2:81/a@b/c",
		"http://a:b@cam/v?mail=me@work.org/":    "http://a:b@cam/v?mail=me@work.org/",
		"http://cam/v?pwd=a#b c%&x=%41":         "http://cam/v?pwd=a%23b%20c%25&x=%41",
		"file:///data/a:b@c d.mp4":              "file:///data/a:b@c d.mp4",
		"unix:///run/camera.sock":               "unix:///run/camera.sock",
		"udp://@:5000":                          "udp://:5000",
	} {
		a, err := Parse(source)
		if got := strings.Join(a.URLs(), " "); got != want || err != nil {
			t.Errorf("%s: got %s, %v", source, got, err)
		}
	}
	if _, err := Parse("rtsp://admin:hunter2/live"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, password := range []string{"", "p@ss:w/o?r#d%&=+ [é]", "80/", "@a.b:1/c=d", "%40\n"} {
		f.Add(password)
	}
	f.Fuzz(func(t *testing.T, password string) {
		a, err := Parse("http://admin:" + password + "@192.0.2.1:81/live")
		if strings.Count(password, ".") >= 3 || strings.Contains(password, "@[") { // it may hold an IP address
			return
		}
		if err != nil || a.Host != "192.0.2.1:81" || a.Rest != "/live" {
			t.Fatalf("got %+v, %v", a, err)
		}
		if !slices.ContainsFunc(a.URLs(), func(text string) bool {
			parsed, err := url.Parse(text)
			if err != nil { // Go is stricter about a login than FFmpeg, which gets these URLs
				return slices.Contains(a.Logins, Login{"admin", password})
			}
			got, _ := parsed.User.Password()
			return got == password
		}) {
			t.Errorf("got %q", a.URLs())
		}
	})
}

func TestAnUnknownNameIsNotQuoted(t *testing.T) {
	got := Cause(&net.OpError{Op: "dial", Err: &net.DNSError{Name: "hunter2"}}).Error()
	if !strings.Contains(got, "name is not known") || strings.Contains(got, "hunter2") {
		t.Error(got)
	}
}
