package broker

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

// logIn reads the CONNECT packet, and answers it.
func (c *client) logIn() error {
	c.reader.until = time.Now().Add(connectLimit)
	h, err := readHeader(c.in)
	if err != nil {
		return err
	}
	if h.MessageType != packets.Connect {
		return violationf("it did not begin as MQTT does: connect with plain tcp://, not TLS or WebSocket")
	}
	packet, err := readBody(c.in, h)
	p := packet.(*packets.ConnectPacket)
	if p.ProtocolVersion > 4 { // the rest has another layout, so the error says nothing
		return c.refuse(packets.ErrRefusedBadProtocolVersion, "it asks for a later MQTT than 3.1.1: set it to 3.1.1, or use another broker")
	}
	if err != nil {
		return err
	}
	if err := c.check(p); err != nil {
		return err
	}
	c.reader.until = time.Time{}
	if c.isRobot {
		c.conn.Exempt()
	} else {
		c.conn.ProtectIfRoom()
		c.reader.silence = time.Duration(p.Keepalive) * 1500 * time.Millisecond
	}

	b := c.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if p.WillFlag {
		c.will, c.retainWill = &message{topic: p.WillTopic, payload: p.WillMessage, qos: p.WillQos}, p.WillRetain
	}
	if p.ClientIdentifier == "" {
		p.ClientIdentifier = rand.Text()
	}
	resumed := b.attach(c, sessionKey{p.ClientIdentifier, c.isRobot}, !p.CleanSession && !c.isRobot)
	c.reply(connack(packets.Accepted, resumed))
	return nil
}

// check refuses what cannot be let in, and recognises the robot.
func (c *client) check(p *packets.ConnectPacket) error {
	o := c.broker.options
	c.isRobot = same(string(p.Password), c.broker.robotPassword)
	rightUser, rightPassword := same(p.Username, o.Username), same(string(p.Password), o.Password)
	switch code := p.Validate(); {
	case code == packets.ErrProtocolViolation:
		return violationf("a malformed CONNECT packet")
	case code == packets.ErrRefusedIDRejected:
		return c.refuse(code, "it asks for a lasting session with an empty client id: give it an id, or a clean session")
	case code != packets.Accepted:
		return c.refuse(code, packets.ConnErrors[code].Error())
	case c.isRobot:
	case o.Username != "" && (!rightUser || !rightPassword):
		return c.refuse(packets.ErrRefusedNotAuthorised, "wrong user or password: give it mqtt.username and its password")
	case len(p.ClientIdentifier) > maxClientID:
		return c.refuse(packets.ErrRefusedIDRejected, "its client id is over 1,024 bytes: use a shorter one")
	}
	if p.WillFlag {
		return checkMessage(p.WillTopic, p.WillQos)
	}
	return nil
}

func (c *client) refuse(code byte, why string) error {
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	c.reply(connack(code, false))
	return violationf("%s", why)
}

// same compares two texts in a time that reveals nothing of either, not even its length.
func same(given, want string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}
