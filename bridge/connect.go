package bridge

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/internal/network/broker"
	"github.com/cognet-robot/cognet/types/device"
)

const (
	firstBackoff = 100 * time.Millisecond
	maxBackoff   = 2 * time.Second
	steadyAfter  = 10 * time.Second // a link that ends sooner was short
	watchPeriod  = 100 * time.Millisecond
)

// keepConnected makes one link after another, and reports on them.
func (b *Bridge) keepConnected(ctx context.Context) {
	select {
	case <-b.ticked:
	case <-ctx.Done():
	}
	address := broker.PublicAddress(b.address)
	var lastErr error
	shortLinks, failures := 0, 0 // in a row; failures also counts the attempts that made no link
	allowed := b.config.wanted()
	for backoff := firstBackoff; ctx.Err() == nil; backoff = min(2*backoff, maxBackoff) {
		b.importer.forgetStatus()
		began := time.Now()
		l, err := b.dial(ctx, allowed)
		if err != nil {
			lastErr = fmt.Errorf("cannot connect to %s: %w%s", address, withoutTokens(withoutAddresses(err), b.address), b.advice(err))
		} else {
			b.watch(ctx, l, allowed, lastErr)
			err = l.Err()
			lastErr = fmt.Errorf("lost the link to %s: %w", address, withoutTokens(withoutAddresses(err), b.address))
			shortLinks++
			if time.Since(began) > steadyAfter {
				backoff, shortLinks, failures, err = firstBackoff, 0, 0, nil
			}
			if shortLinks >= 3 && b.config.ClientID != "" {
				lastErr = fmt.Errorf("%w; it keeps being dropped, as when two robots have the same name or client id: give each its own", lastErr)
			} else if shortLinks >= 3 {
				lastErr = fmt.Errorf("%w; it keeps being dropped: see the broker's log, and its limits on the size and rate of messages", lastErr)
			}
		}
		if ctx.Err() == nil {
			b.robot.Health(device.Lost, lastErr)
		}
		failures++
		if next := b.reconsider(ctx, allowed, failures, err); next != allowed {
			allowed, backoff, shortLinks = next, firstBackoff, 0
			if forbidden := b.config.forbidden(allowed); forbidden != nil {
				b.robot.Log.Warn("the MQTT broker limits what the robot may send", "error", forbidden)
			}
		}
		select {
		case <-time.After(backoff/2 + rand.N(backoff/2)): // so that a fleet does not return all at once
		case <-ctx.Done():
		}
	}
}

func (b *Bridge) dial(ctx context.Context, allowed link.Allowed) (*link.Link, error) {
	options, err := b.linkOptions(allowed)
	if err != nil {
		return nil, err
	}
	return link.Dial(ctx, options)
}

func (b *Bridge) linkOptions(allowed link.Allowed) (link.Options, error) {
	secrets, err := b.config.loadSecrets()
	if err != nil {
		return link.Options{}, err
	}
	address, err := url.Parse(b.address)
	if err != nil {
		return link.Options{}, err
	}
	address.Host = net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), defaultPorts[address.Scheme]))
	topics := slices.Concat(b.commands.filters(), b.presence.filters(), b.importer.filters(), b.assistant.filters())
	options := link.Options{
		Broker: address, Username: b.config.Username, Password: secrets.password,
		ClientID: b.clientID(), Allowed: allowed,
		Will: b.presence.status(offline), Timeout: b.config.KeepAlive, MaxDelay: b.config.MaxDelay,
		Topics: topics, Receive: b.receive,
	}
	if b.embedded != nil {
		options.Username, options.Password = b.embedded.RobotLogin()
	}
	if encrypted(address.Scheme) {
		options.TLS = secrets.tls
	}
	if b.config.StopLink {
		options.UrgentTopics, options.Urgent = []string{b.commands.stopTopic + "/#"}, b.commands.isStop
	}
	return options, nil
}

// clientID is unique to this run unless the config sets it. Two robots of one name
// then both stay connected, so both can report the clash and both can be stopped.
func (b *Bridge) clientID() string {
	return cmp.Or(b.config.ClientID, "cognet-"+b.robot.Name+"-"+b.instance)
}

// stopClientID is the id of the link's second connection, which is for stops.
func (b *Bridge) stopClientID() string {
	if b.config.StopLink {
		return b.clientID() + link.UrgentSuffix
	}
	return b.clientID()
}

// watch hands a link to the publisher, and keeps its health current until it ends.
func (b *Bridge) watch(ctx context.Context, l *link.Link, allowed link.Allowed, lastErr error) {
	select {
	case b.links <- l:
	case <-l.Done():
		return
	case <-ctx.Done():
		l.Close(closeLimit)
		return
	}
	defer b.importer.updateAllLinks(false)
	if lastErr != nil {
		lastErr = fmt.Errorf("connected now; the last error was: %w", lastErr)
	}
	lastErr = cmp.Or(b.config.forbidden(allowed), lastErr)
	ticker := time.NewTicker(watchPeriod)
	defer ticker.Stop()
	shown := errors.New("nothing has been shown yet")
	for {
		b.importer.updateAllLinks(true)
		if !allowed.Retain {
			b.presence.repeat()
			if b.presence.keptOnline.Swap(false) {
				b.robot.Log.Warn("the MQTT broker has an old status", "error", errKeptOnline)
				lastErr, shown = errKeptOnline, errKeptOnline // which no problem equals, so health is written again
			}
		}
		problem := cmp.Or(b.presence.checkName(), b.trouble.current())
		if l.Late() {
			problem = errLate
		}
		if problem != shown { //nolint:errorlint // the same error, not a kind of it
			state := device.OK
			shown = problem
			if problem != nil {
				state = device.Degraded
			}
			b.robot.Health(state, cmp.Or(problem, lastErr))
		}
		select {
		case <-ticker.C:
		case <-l.Done():
			return
		case <-ctx.Done():
			time.AfterFunc(closeLimit, l.Abort) // in case the publisher is stuck
			return
		}
	}
}

var errKeptOnline = errors.New("the broker has retained an earlier status of online, which the robot cannot replace without retain, " +
	"so it will look online when it is gone: clear that message on the broker")

var errLate = errors.New("the link is slower than mqtt.max_delay, so commands other than a stop are refused")

// withoutAddresses takes the socket's addresses and the URL out of an error. The ports
// change, which would make a repeated failure look like a new one, and the URL may contain
// a token.
func withoutAddresses(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return request.Err
	}
	return err
}

func (b *Bridge) advice(err error) string {
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](err)
	_, second := errors.AsType[link.SecondError](err)
	switch {
	case second:
		return ": the broker took one connection, but not the second, which is for stops: allow it, or set mqtt.stop_link: false"
	case errors.Is(err, syscall.ECONNREFUSED):
		return ": start the broker, or correct mqtt.broker"
	case errors.Is(err, packets.ErrorRefusedNotAuthorised), errors.Is(err, packets.ErrorRefusedBadUsernameOrPassword):
		return ": check mqtt.username and its password"
	case unknownAuthority:
		return ": set mqtt.tls.ca to the authority that signed the broker's certificate"
	case strings.Contains(err.Error(), "certificate required"):
		return ": set mqtt.tls.cert and mqtt.tls.key"
	case errors.Is(err, packets.ErrorNetworkError):
		return ": check that the scheme of mqtt.broker is the one for that port, and whether it needs a client certificate"
	}
	return ""
}
