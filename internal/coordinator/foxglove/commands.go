package foxglove

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
	"github.com/cognet-robot/cognet/internal/text/schema"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/drive"
)

const (
	teleopName  = "drive/teleop"
	stopName    = "safety/stop"
	autoName    = "safety/auto"
	teleopTopic = "/self/" + teleopName

	// maxAdvertised bounds a client's own channels. As many again are kept free for those that stop the robot.
	maxAdvertised = 256
	maxTopic      = 200 // bytes that are kept of a topic, for errors
	maxTeleopRate = 200 // a second
)

var (
	errStale = errors.New("the link is too slow to drive over, so a command was dropped: " +
		"close the panels that show pictures, or get a better signal")
	errNoAnswer = errors.New("no ping has been answered on this connection yet, so a command was dropped: send it again")
	errTooOften = fmt.Errorf("over %d commands came in a second: publish less often", maxTeleopRate)
	errRelease  = errors.New(`this route takes only a stop, such as {"engaged":true} on /self/safety/stop: ` +
		"to release one or turn auto on, use the dashboard or cognet set")
	errNoTeleop   = errors.New("this robot takes no teleop: list " + teleopName + " under inputs in its config")
	errAdvertised = fmt.Errorf("a client may advertise %d channels: unadvertise some", maxAdvertised)
)

// commands takes what one client publishes. It belongs to the reader's goroutine.
type commands struct {
	inputs   *input.Queue
	origin   string
	refuse   func(error) // hears from the loop what became of a command
	channels map[uint32]clientChannel
	pace     *rate.Limiter
}

// clientChannel is one that the client has advertised.
type clientChannel struct {
	topic     string
	component string // teleopName, stopName, autoName, or empty for any other topic
	isJSON    bool
}

func newCommands(inputs *input.Queue, origin string, refuse func(error)) *commands {
	return &commands{inputs, origin, refuse, map[uint32]clientChannel{}, rate.NewLimiter(maxTeleopRate, maxTeleopRate)}
}

// advertise takes any topic, since the 3D panel advertises several that nobody asked for.
func (c *commands) advertise(channels []advertisement) (err error) {
	for _, a := range channels {
		channel := clientChannel{strings.Clone(a.Topic[:min(len(a.Topic), maxTopic)]), componentOf(a.Topic), a.Encoding == "json"}
		limit := maxAdvertised
		if channel.component == stopName || channel.component == autoName {
			limit *= 2
		}
		delete(c.channels, a.ID)
		if len(c.channels) < limit {
			c.channels[a.ID] = channel
		} else {
			err = errAdvertised
		}
	}
	return err
}

func (c *commands) unadvertise(ids []uint32) {
	for _, id := range ids {
		delete(c.channels, id)
	}
}

var (
	stopLevel = regexp.MustCompile(`^((e|emergency|safety)[-_ ]?)?(stop|halt)$`)
	// fieldSuffix is how MQTT's topics and Foxglove's paths go on from a component to its field.
	fieldSuffix = regexp.MustCompile(`(/set)?([./](engaged|enabled))?$`)
)

// componentOf says what a topic is for. Motion needs its exact topic, and a halt any that plainly names it.
func componentOf(topic string) string {
	if topic == teleopTopic {
		return teleopName
	}
	loose := fieldSuffix.ReplaceAllString(path.Clean("/"+strings.ToLower(strings.TrimSpace(topic))), "")
	switch {
	case stopLevel.MatchString(path.Base(loose)):
		return stopName
	case strings.HasSuffix(loose, "/"+autoName), loose == "/auto", loose == "/self/auto":
		return autoName
	}
	return ""
}

// publish obeys a binary message, of which the part beyond maxMessage may be missing.
func (c *commands) publish(message []byte, age commandAge, now time.Duration) error {
	id, payload, err := parseData(message)
	if err != nil {
		return err
	}
	channel, advertised := c.channels[id]
	switch {
	case !advertised:
		return fmt.Errorf("channel %d is not advertised: advertise it before publishing on it", id)
	case channel.component == stopName, channel.component == autoName:
		return c.halt(channel, payload)
	case channel.component == "":
		return fmt.Errorf("the robot takes nothing on %q: publish on %s to drive, or on /self/%s to stop", channel.topic, teleopTopic, stopName)
	case !channel.isJSON:
		return fmt.Errorf("%s takes only JSON: advertise it with the encoding json", teleopTopic)
	case len(message) > maxMessage:
		return errTooLong
	}
	return c.drive(payload, age, now)
}

// halt engages the stop or turns auto off, however old the message is.
func (c *commands) halt(channel clientChannel, payload []byte) error {
	// On a stop's topic, a message that cannot say "no" is the press of a button.
	if isBare := len(bytes.Trim(payload, "{} \t\r\n")) == 0; channel.component == stopName && (isBare || !channel.isJSON) {
		payload = []byte("true")
	}
	if !input.AsksForHalt(channel.component, payload) {
		return errRelease
	}
	exact := map[string]string{stopName: `{"engaged":true}`, autoName: `{"enabled":false}`}[channel.component]
	return c.submit(channel.component, []byte(exact), input.Source{Route: c.origin})
}

// haltAnyway obeys the halts that a refused message holds, and returns what to add to the refusal.
func (c *commands) haltAnyway(message []byte) (note string) {
	if _, payload, err := parseData(message); err == nil {
		message = payload
	}
	return c.inputs.HaltAnyway(message, c.origin)
}

func (c *commands) drive(payload []byte, age commandAge, now time.Duration) error {
	teleop, err := parseTeleop(payload)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", teleopTopic, err)
	case !slices.ContainsFunc(c.inputs.Inputs(), func(in input.Input) bool { return in.Name == teleopName }):
		return errNoTeleop
	case !age.known:
		return errNoAnswer
	case !age.isFresh(now):
		return errStale
	case !c.pace.AllowN(time.Unix(0, int64(now)), 1):
		return errTooOften
	}
	value := teleopType.Append(nil, reflect.ValueOf(teleop), schema.Wire)
	return c.submit(teleopName, value, input.Source{Route: c.origin, Sent: age.after, Arrived: age.after})
}

// submit hands a value to the queue, which holds it to the config's inputs and to the latest stop.
func (c *commands) submit(component string, value []byte, from input.Source) error {
	request := input.Request{Entity: engine.Self, Set: map[string]json.RawMessage{component: value}, Origin: c.origin, Source: from}
	return c.inputs.Submit(request, func(r input.Result) { c.refuse(r.Err) })
}

// twist is the geometry_msgs/Twist that the Teleop panel sends.
type twist struct {
	Linear  body.Vec3 `json:"linear"`
	Angular body.Vec3 `json:"angular"`
}

var twistType, teleopType = schema.Of(reflect.TypeFor[twist]()), schema.Of(reflect.TypeFor[drive.Teleop]())

// parseTeleop takes a Twist, or drive/teleop's own form.
func parseTeleop(payload []byte) (teleop drive.Teleop, err error) {
	if hasVectors := bytes.Count(payload, []byte("{")) > 1; !hasVectors {
		err = teleopType.Decode(payload, reflect.ValueOf(&teleop).Elem(), schema.Options{})
		if teleop.Duration != 0 { // it would outlast a lost link
			return drive.Teleop{}, errors.New("a duration is not taken from Foxglove: leave it out, and repeat the command")
		}
		return teleop, err
	}
	var t twist
	err = twistType.Decode(payload, reflect.ValueOf(&t).Elem(), schema.Options{})
	if cmp.Or(t.Linear.Z, t.Angular.X, t.Angular.Y) != 0 {
		return drive.Teleop{}, errors.New("the robot moves only in the plane: use linear.x, linear.y and angular.z")
	}
	return drive.Teleop{Linear: t.Linear.X, Lateral: t.Linear.Y, Angular: t.Angular.Z}, err
}
