package bridge

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Limits on a Config.
const (
	maxRate    = 1000   // messages a second on one topic
	maxBacklog = 10_000 // messages of one component
	maxPath    = 256    // bytes of a path into a message
)

// Check reports every problem that can be found without the robot's components
// or its secrets.
func (c *Config) Check(report func(key, problem string)) {
	c.checkBroker(report)
	switch {
	case c.Password != "" && c.PasswordFile != "":
		report("password_file", "password is given too: keep one of them")
	case c.Username == "" && c.hasPassword():
		report("username", "a password needs a user: set username")
	}
	if (c.TLS.Cert == "") != (c.TLS.Key == "") {
		report("tls", "cert and key belong together: give both")
	}
	if c.KeepAlive < time.Second || c.KeepAlive > time.Minute || c.KeepAlive%time.Second != 0 {
		report("keep_alive", "must be whole seconds from 1s to 1m, such as 5s")
	}
	if c.MaxDelay < 100*time.Millisecond || c.MaxDelay > time.Minute {
		report("max_delay", "must be from 100ms to 1m, such as 1s")
	}
	checkRate(report, "rate", c.Rate)
	if c.MaxQoS != nil {
		checkQoS(report, "max_qos", *c.MaxQoS)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Export)) {
		e, key := c.Export[name], "export."+name
		if e.Rate != 0 {
			checkRate(report, key+".rate", e.Rate)
		}
		checkQoS(report, key+".qos", e.QoS)
		if e.Repeat < 0 {
			report(key+".repeat", "must not be negative")
		}
		if e.Backlog < 0 || e.Backlog > maxBacklog {
			report(key+".backlog", fmt.Sprintf("must be from 0 to %d messages", maxBacklog))
		}
	}
	for i, imp := range c.Import {
		imp.check(func(key, problem string) {
			report(strings.TrimSuffix(fmt.Sprintf("import[%d].%s", i, key), "."), problem)
		})
	}
	c.checkHomeAssistant(report)
}

func (c *Config) hasPassword() bool { return c.Password != "" || c.PasswordFile != "" }

var defaultPorts = map[string]string{"tcp": "1883", "mqtt": "1883", "ssl": "8883", "tls": "8883", "mqtts": "8883", "ws": "80", "wss": "443"}

func encrypted(scheme string) bool { return defaultPorts[scheme] == "8883" || scheme == "wss" }

// The address is never quoted: someone may have put a password in it.
func (c *Config) checkBroker(report func(key, problem string)) {
	u, err := url.Parse(c.Broker)
	switch {
	case c.Broker == Off:
		return
	case c.Broker == Embedded:
		c.checkListen(report)
	case strings.Contains(c.Broker, "@"):
		report("broker", "the address holds a user or password, which would show in logs: use username and password")
		return
	case err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || u.Port() != "" && !validPort(u.Port()):
		report("broker", "not a broker: use embedded, off, or an address such as tcp://192.168.1.5:1883 (or ssl://, ws://, wss://)")
		return
	}
	if c.TLS != (TLS{}) && !encrypted(u.Scheme) {
		report("tls", "this broker's link is not encrypted: use an ssl:// or wss:// address, or remove tls")
	}
}

func (c *Config) checkListen(report func(key, problem string)) {
	host, port, err := net.SplitHostPort(c.Listen)
	switch {
	case strings.Contains(c.Listen, "://"):
		report("listen", "this takes a host and port, such as 127.0.0.1:1883: another broker's address belongs in broker")
	case err != nil || !validPort(port):
		report("listen", fmt.Sprintf("%q is not a host and port: write it as 127.0.0.1:1883", c.Listen))
	case host != "localhost" && !net.ParseIP(host).IsLoopback() && c.Username == "" && !c.AllowAnonymous:
		report("listen", fmt.Sprintf("anyone who can reach %s could drive the robot: set username and password, or allow_anonymous: true", c.Listen))
	}
}

func (c *Config) checkHomeAssistant(report func(key, problem string)) {
	h := c.HomeAssistant
	if !h.Enabled {
		return
	}
	if c.Broker == Embedded {
		report("home_assistant.enabled", "Home Assistant needs an MQTT 5 broker, which the embedded one is not: set mqtt.broker to the broker that it uses")
	}
	checkTopic(report, "home_assistant.prefix", h.Prefix)
	checkTopic(report, "home_assistant.birth_topic", h.BirthTopic)
	checkRate(report, "home_assistant.rate", h.Rate)
	if !(h.Speed > 0 && h.Speed <= 100) {
		report("home_assistant.speed", "must be above 0 and at most 100, in m/s")
	}
	if !(h.TurnRate > 0 && h.TurnRate <= 100) {
		report("home_assistant.turn_rate", "must be above 0 and at most 100, in rad/s")
	}
}

var (
	// validName matches what is safe as one topic level and in a client id on every broker.
	validName  = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`).MatchString
	validField = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$`).MatchString
)

func (i *Import) check(report func(key, problem string)) {
	if i.Timeout < 0 {
		report("timeout", "must not be negative")
	}
	switch {
	case (i.Robot == "") == (i.Topic == ""):
		report("", "give either robot and components, or topic, entity and component")
	case i.Robot != "":
		if i.Robot != "*" && !validName(i.Robot) {
			report("robot", fmt.Sprintf(`%q is not a robot's name: use letters, digits, - and _, or "*" for all`, i.Robot))
		}
		if len(i.Components) == 0 {
			report("components", "nothing to import: list components, such as [body/pose]")
		}
		if i.Entity != "" || i.Component != "" || i.Fields != nil || i.Status != "" {
			report("", "entity, component, fields and status belong to a topic, not to a robot: remove them")
		}
		if i.Paths != nil {
			report("paths", "a robot's fields need no paths: remove them")
		}
	default:
		i.checkTopic(report)
	}
}

func (i *Import) checkTopic(report func(key, problem string)) {
	levels := strings.Split(i.Topic, "/")
	checkTopic(report, "topic", strings.Join(slices.DeleteFunc(append(levels, "x"), func(l string) bool { return l == "+" }), "/"))
	if i.Status != "" {
		checkTopic(report, "status", i.Status)
	}
	if !validName(i.Entity) {
		report("entity", "name the entity for this topic, with letters, digits, - and _")
	}
	if i.Component == "" {
		report("component", "name the component that its messages become, such as home/door")
	}
	if len(i.Components) > 0 {
		report("components", "a topic becomes one component: use component")
	}
	for _, name := range slices.Sorted(maps.Keys(i.Paths)) {
		if path := i.Paths[name]; path == "" || len(path) > maxPath {
			report("paths."+name, fmt.Sprintf("must be 1 to %d bytes: the keys that lead to the value, such as sensors.0.celsius", maxPath))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(i.Fields)) {
		if !validField(name) {
			report("fields."+name, "a field's name takes letters, digits, - and _: choose such a name, and under paths say where in the message it is")
		} else if fieldTypes[i.Fields[name]] == nil {
			report("fields."+name, fmt.Sprintf("unknown type %q: use number, boolean or string", i.Fields[name]))
		}
	}
}

func checkQoS(report func(key, problem string), key string, qos int) {
	if qos < 0 || qos > 2 {
		report(key, fmt.Sprintf("MQTT has no QoS %d: use 0, 1 or 2", qos))
	}
}

func checkRate(report func(key, problem string), key string, rate float64) {
	if !(rate >= 0.001 && rate <= maxRate) {
		report(key, fmt.Sprintf("must be from 0.001 to %d messages a second", maxRate))
	}
}

func checkTopic(report func(key, problem string), key, topic string) {
	if topic == "" || len(topic) > 256 || strings.ContainsAny(topic, "+#\x00") {
		report(key, "must be a topic of 1 to 256 bytes; # is not allowed, and + only as a whole level of an imported topic")
	}
}

func validPort(port string) bool {
	_, err := strconv.ParseUint(port, 10, 16)
	return err == nil
}
