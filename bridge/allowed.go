package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/cognet-robot/cognet/bridge/internal/link"
)

// failuresBeforeTrials lets a link that was merely dropped come back at once. No stop arrives during a trial.
const failuresBeforeTrials = 3

// wanted is the most that the robot asks of a broker.
func (c *Config) wanted() link.Allowed {
	qos := 1 // of its status
	for _, e := range c.Export {
		qos = max(qos, e.QoS)
	}
	if c.MaxQoS != nil {
		qos = min(qos, *c.MaxQoS)
	}
	return link.Allowed{Retain: !c.NoRetain, QoS: byte(qos)}
}

// reconsider returns what to ask of the broker next, after an attempt or a short link has
// ended in err. The robot does without what the broker forbids, since no stop can reach
// it while it is not connected.
func (b *Bridge) reconsider(ctx context.Context, asked link.Allowed, failures int, err error) link.Allowed {
	wanted := b.config.wanted()
	if errors.Is(err, syscall.ECONNREFUSED) {
		return wanted // it may come back with other settings
	}
	if failures < failuresBeforeTrials || b.embedded != nil || asked == (link.Allowed{}) || !link.Rebuffed(err) {
		return asked
	}
	options, err := b.linkOptions(wanted)
	if err != nil {
		return asked
	}
	if found, sure := link.FindAllowed(ctx, options, b.presence.info()); sure {
		return found
	}
	return asked
}

// forbidden names what the robot does without against its config, or is nil.
func (c *Config) forbidden(allowed link.Allowed) error {
	var what, settings []string
	wanted := c.wanted()
	if allowed.Retain != wanted.Retain {
		what, settings = append(what, "retained messages"), append(settings, "mqtt.no_retain: true")
	}
	if allowed.QoS != wanted.QoS {
		what, settings = append(what, fmt.Sprint("QoS ", allowed.QoS+1)), append(settings, fmt.Sprint("mqtt.max_qos: ", allowed.QoS))
	}
	if what == nil {
		return nil
	}
	return fmt.Errorf("the broker forbids %s, so the robot does without: change the broker's rules, or set %s",
		strings.Join(what, " and "), strings.Join(settings, " and "))
}
