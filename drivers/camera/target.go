package camera

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/cognet-robot/cognet/drivers/camera/internal/address"
	"github.com/cognet-robot/cognet/internal/host/devname"
)

// kind is the way in which a source is opened.
type kind int

const (
	kindFile kind = iota
	kindDevice
	kindURL
	kindPipeline
)

// target is a config's source with its shorthands written out.
type target struct {
	kind    kind
	address string
}

// appSink ends a pipeline so that it hands over only its newest frame, as BGR.
const appSink = " ! videoconvert ! video/x-raw,format=BGR ! appsink drop=true max-buffers=1"

var (
	urlScheme    = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	csiShorthand = regexp.MustCompile(`^csi:(?:pi(?::(/[^\s"!]+))?|(jetson)(?::([0-9]))?)$`)
	pipelineLink = regexp.MustCompile(`\s!|!\s|!appsink`)
)

func (c Config) target() (target, error) {
	source, node := strings.TrimSpace(c.Source), devname.Video(c.Source)
	switch {
	case source == "":
		return target{}, errors.New("it is missing: name a device such as /dev/video0, a file, a URL, csi:pi, csi:jetson or a GStreamer pipeline")
	case urlScheme.MatchString(source):
		return target{kindURL, source}, nil
	case strings.HasPrefix(source, "csi:"), source == "csi":
		return c.csi(source)
	case node != "":
		return target{kindDevice, node}, nil
	case !pipelineLink.MatchString(source):
		return target{kindFile, source}, nil
	case strings.Contains(source, "appsink"):
		return target{kindPipeline, source}, nil
	}
	return target{kindPipeline, source + appSink}, nil
}

func (c Config) csi(source string) (target, error) {
	match := csiShorthand.FindStringSubmatch(source)
	if match == nil {
		return target{}, errors.New("a CSI camera is csi:pi or csi:jetson; one of several is csi:pi:/its/libcamera/name or csi:jetson:1")
	}
	name, jetson, sensor := match[1], match[2] != "", match[3]
	mode := fmt.Sprintf("width=%d,height=%d,framerate=%.0f/1", c.Width, c.Height, math.Round(c.FPS))
	if jetson {
		head := "nvarguscamerasrc"
		if sensor != "" {
			head += " sensor-id=" + sensor
		}
		return target{kindPipeline, head + " ! video/x-raw(memory:NVMM)," + mode + " ! nvvidconv ! video/x-raw,format=BGRx" + appSink + " sync=false"}, nil
	}
	head := "libcamerasrc"
	if name != "" {
		head += ` camera-name="` + name + `"`
	}
	// Without a format, a Pi 5 offers raw Bayer data first.
	return target{kindPipeline, head + " ! video/x-raw,format=NV12," + mode + appSink + " sync=false"}, nil
}

// IsFile reports whether the source is a file, whose path may be relative.
func (c Config) IsFile() bool {
	t, err := c.target()
	return err == nil && t.kind == kindFile
}

var (
	urlInText      = regexp.MustCompile(`"[^"]*://[^"]*"|'[^']*://[^']*'|[A-Za-z][A-Za-z0-9+.-]*://\S*`)
	secretProperty = regexp.MustCompile(`(?i)([\w-]*(?:user|pw|pass|token|key|secret|auth|headers|cookie)[\w-]*\s*=\s*)(?:\(string\)\s*)?("(?:[^"\\]|\\.)*"|'[^']*'|(?:\\.|\S)+)`)
	// strayLogin is one that was not taken out with its URL, which lacks a scheme or is badly quoted.
	strayLogin = regexp.MustCompile(`(?s):.*@\S*`)
)

// Redacted is the source without anything that could be a credential: a URL's
// login, path and query (cameras take passwords in all three), and a pipeline's
// passwords. Only this form may be logged or recorded.
func (c Config) Redacted() string {
	source := strings.TrimSpace(c.Source)
	if urlScheme.MatchString(source) {
		return redactURL(source)
	}
	if csiShorthand.MatchString(source) {
		return source
	}
	return strayLogin.ReplaceAllString(secretProperty.ReplaceAllString(redactURLs(source), "${1}..."), ":...")
}

func redactURLs(text string) string {
	return urlInText.ReplaceAllStringFunc(text, func(url string) string { return redactURL(strings.Trim(url, `"'`)) })
}

// redactURL does not use net/url, because people leave passwords unescaped. An @
// after a slash may end a login or be part of a query, so then the host goes too.
// So does one that cannot be a host, since it may be a login in the wrong place.
func redactURL(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	host, path := rest, ""
	if i := strings.IndexAny(rest, "/?#"); i >= 0 {
		host, path = rest[:i], rest[i:]
	}
	host = host[strings.LastIndex(host, "@")+1:]
	switch {
	case strings.Contains(path, "@"), !address.IsHost(host):
		return scheme + "://..."
	case len(path) > 1:
		return scheme + "://" + host + "/..."
	}
	return scheme + "://" + host
}
