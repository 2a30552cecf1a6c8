package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"path/filepath"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/board/buses"
	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/commands/stopconfig"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/client"
	"github.com/cognet-robot/cognet/types/device"
)

// apiTimeout is how long a running robot may take to confirm a stop.
const apiTimeout = 5 * time.Second

// stopRunningRobot engages the safety/stop of the process that holds a
// controller's port. It speaks only to an address on which that very process
// listens, for a simulator may share the robot's name, folder and token.
func stopRunningRobot(ctx context.Context, robot stopconfig.Robot, controller string, holders []buses.Holder) error {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	if len(holders) == 0 {
		return errors.New("safety/stop was not set, because this user cannot see which process that is: try again with sudo")
	}
	err := errors.New("it serves no API at the address in this config or its state_dir")
	for _, holder := range holders {
		clients, lookupErr := clientsOf(holder, robot)
		err = cmp.Or(lookupErr, err)
		for _, c := range clients {
			if err = engageStop(ctx, c); err == nil {
				return checkController(ctx, c, controller)
			}
		}
	}
	return fmt.Errorf("safety/stop is not confirmed: %w", err)
}

// latchRobotsOf engages the safety/stop of a config's robot that runs but holds no port, as
// when its controller is unplugged. It could otherwise drive on once the controller is back.
func latchRobotsOf(ctx context.Context, configPath string, robot stopconfig.Robot) (outcomes []stopOutcome) {
	ctx, cancel := context.WithTimeout(ctx, apiTimeout)
	defer cancel()
	for _, r := range realRobotsOf(configPath, robot) {
		c, err := locate.Target{StateDir: robot.StateDir, API: robot.API}.ClientOf(r)
		if err == nil {
			err = engageStop(ctx, c)
		}
		if err != nil {
			err = fmt.Errorf("%s is running, and its safety/stop is not confirmed: %w\n%s", r.Name, err, otherWaysToStop)
		}
		outcomes = append(outcomes, stopOutcome{latched: err == nil, err: err})
	}
	return outcomes
}

// realRobotsOf returns the running robot that has a config's name or, since --set
// may have renamed it, those that were started from that file. It leaves out simulators.
func realRobotsOf(configPath string, robot stopconfig.Robot) (fromFile []coordinator.Running) {
	for _, r := range coordinator.ListRunning(robot.StateDir) {
		switch {
		case r.Simulated:
		case r.Name == robot.Name:
			return []coordinator.Running{r}
		case r.StartedFrom(configPath):
			fromFile = append(fromFile, r)
		}
	}
	return fromFile
}

// clientsOf returns a client for each address in the config or its state_dir
// that leads to a process, and why one that does could not be used.
func clientsOf(holder buses.Holder, robot stopconfig.Robot) (clients []*client.Client, problem error) {
	stateDir := robot.StateDir
	if !filepath.IsAbs(stateDir) {
		stateDir = filepath.Join(holder.Dir(), stateDir)
	}
	for _, address := range addressesOf(holder, stateDir, robot.API.Listen) {
		c, err := locate.Target{Address: address, Token: robot.API.Token, StateDir: stateDir}.Only()
		problem = cmp.Or(problem, err)
		if err == nil {
			clients = append(clients, c)
		}
	}
	return clients, problem
}

// addressesOf never returns another of the process's ports: a program that
// shares a serial port over TCP would pass a request on to the motors.
func addressesOf(holder buses.Holder, stateDir, listen string) (addresses []string) {
	stored, _ := coordinator.ReadLine(stateDir, coordinator.AddressFile) // a robot of an earlier release leaves only this
	known := []string{stored}
	for _, r := range coordinator.ListRunning(stateDir) {
		known = append(known, r.URL)
	}
	_, port, _ := net.SplitHostPort(listen) // "off" has none
	for _, listener := range holder.Listens() {
		if address := "http://" + reachable(listener).String(); slices.Contains(known, address) || fmt.Sprint(listener.Port()) == port {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// reachable returns a listener's address, or loopback if it listens everywhere.
func reachable(listener netip.AddrPort) netip.AddrPort {
	if listener.Addr().IsUnspecified() {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listener.Port())
	}
	return listener
}

func engageStop(ctx context.Context, c *client.Client) error {
	const request = `{"mutations":[{"entity_id":"self","set_components":{"safety/stop":{"engaged":true}}}]}`
	text, err := c.Call(ctx, http.MethodPost, "coordinator/mutations", []byte(request))
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	var reply coordinator.MutationResults
	if json.Unmarshal(text, &reply) != nil || len(reply.Results) != 1 {
		return fmt.Errorf("%s did not answer as a robot does", c.URL)
	}
	if !reply.Results[0].Success {
		return errors.New(reply.Results[0].Error)
	}
	return nil
}

// checkController fails unless the robot is in touch with a controller, and so can stop it.
func checkController(ctx context.Context, c *client.Client, key string) error {
	var entity coordinator.Entity
	var health device.Health
	text, err := c.Call(ctx, http.MethodGet, "entities/"+escapeSegment(key), nil)
	if err == nil {
		err = json.Unmarshal(text, &entity)
	}
	if err == nil {
		err = json.Unmarshal(entity.Components["device/health"], &health)
	}
	if err == nil && health.State != device.OK && health.State != device.Degraded {
		err = fmt.Errorf("it is %s: %s", health.State, health.Error)
	}
	if err != nil {
		return fmt.Errorf("its safety/stop is now engaged, but it cannot confirm the stop of %s: %w", key, err)
	}
	return nil
}
