package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/commands/stopconfig"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/client"
	"github.com/cognet-robot/cognet/robot"
)

// target is what the user has said of the robot that a command is for.
type target struct {
	address, token string
	stateDir       string
	api            robot.API
	robot          string // the name given with --robot, which the API checks
	// These are of the config that was given. Its name is empty if it has problems.
	configPath, configName string
	unreadable             error // why it cannot be loaded at all, which only a stop goes on past
}

// takeConfig accepts a config that has problems, for those must not keep anyone from stopping the robot.
func (t *target) takeConfig(path string, extensions robot.Extensions) {
	config, err := robot.Load(path, extensions)
	if config == nil {
		found := stopconfig.Read(path, nil, extensions.Catalog())
		t.stateDir, t.api.Token, t.unreadable = found.StateDir, found.API.Token, err
		return
	}
	t.stateDir, t.api = config.StateDir, config.API
	if err == nil {
		t.configPath, t.configName = path, config.Name
	}
}

// candidates lists the robots on this machine that the command may be for. It is
// empty if an address was given, or if the state folder shows none.
func (t target) candidates() ([]coordinator.Running, error) {
	if t.address != "" {
		return nil, nil
	}
	all := coordinator.ListRunning(t.stateDir)
	named := slices.DeleteFunc(slices.Clone(all), func(r coordinator.Running) bool { return !t.mayMean(r) })
	switch {
	case len(named) > 0:
		return named, nil
	case len(all) > 0 && t.robot == "" && t.configName != "":
		return nil, fmt.Errorf("%w: %s is not running with the state_dir %s; to reach one that is, give its --url:%s", client.ErrUnreachable, t.configName, t.stateDir, listRobots(all))
	}
	return all, nil
}

// mayMean also goes by a config's path, since --set may have given its robot another name.
func (t target) mayMean(r coordinator.Running) bool {
	if t.robot != "" {
		return r.Name == t.robot
	}
	given, _ := os.Stat(t.configPath)
	used, _ := os.Stat(r.Config)
	return t.configName == "" || r.Name == t.configName || r.Config == "" || os.SameFile(given, used)
}

func describeRobot(r coordinator.Running) string {
	if r.Simulated {
		return r.Name + " (simulated)"
	}
	return r.Name
}

func listRobots(robots []coordinator.Running) (lines string) {
	for _, r := range robots {
		lines += fmt.Sprintf("\n  %s: %s", describeRobot(r), cmp.Or(r.URL, "no address"))
	}
	return lines
}

// only returns the client of the one robot that is meant. It does not guess
// between two: a command for a simulator must never move a real robot.
func (t target) only() (*client.Client, error) {
	robots, err := t.candidates()
	switch {
	case err != nil:
		return nil, err
	case len(robots) > 1:
		return nil, &failure{code: "ambiguous_robot", err: fmt.Errorf("several robots run with the state_dir %s, so choose one with --url or --robot:%s", t.stateDir, listRobots(robots))}
	case len(robots) == 1:
		return t.clientOf(robots[0])
	}
	stored, _ := coordinator.ReadLine(t.stateDir, coordinator.AddressFile) // a robot of an earlier release leaves only this
	if errors.Is(unix.Access(t.stateDir, unix.W_OK), unix.EROFS) {         // where a robot can leave nothing
		stored = cmp.Or(stored, t.listenAddress())
	}
	return t.client(stored)
}

func (t target) clientOf(r coordinator.Running) (*client.Client, error) {
	if r.URL != "" {
		return t.client(r.URL)
	}
	// On a full disk it could not store its address. The config's will do, unless another robot has that.
	guess := t.listenAddress()
	if slices.ContainsFunc(coordinator.ListRunning(t.stateDir), func(other coordinator.Running) bool { return other.URL == guess }) {
		return nil, fmt.Errorf("%w: %s has no API, or could not store its address: give --url, or use MQTT", client.ErrUnreachable, describeRobot(r))
	}
	t.robot = cmp.Or(t.robot, r.Name)
	return t.client(guess)
}

// listenAddress is where the config puts the API, or empty if that is off.
func (t target) listenAddress() string {
	if strings.EqualFold(t.api.Listen, "off") {
		return ""
	}
	return "http://" + strings.Replace(t.api.Listen, "0.0.0.0", "127.0.0.1", 1)
}

// client falls back on the address and the token of a robot on this machine.
// That robot's token is never sent to another machine.
func (t target) client(stored string) (*client.Client, error) {
	address := cmp.Or(t.address, stored, t.listenAddress())
	if address == "" {
		return nil, usageError("the config has api.listen: off, so there is no API to call")
	}
	u, pasted, err := client.ParseURL(address)
	if err != nil {
		return nil, usageError("%v", err)
	}
	token := strings.TrimSpace(cmp.Or(t.token, pasted, os.Getenv("COGNET_TOKEN"), t.api.Token))
	if token != "" {
		return &client.Client{URL: u.String(), Token: token, Robot: t.robot}, nil
	}
	if t.address+stored == "" { // whatever has the usual port is not this folder's robot
		return nil, fmt.Errorf("%w: none is running with the state_dir %s: start one with cognet run, or give --url, --state-dir or --config", client.ErrUnreachable, t.stateDir)
	}
	ours := u.String() == stored || slices.ContainsFunc(coordinator.ListRunning(t.stateDir), func(r coordinator.Running) bool { return r.URL == u.String() })
	if !ours && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return nil, usageError("set COGNET_TOKEN to that robot's token, or give its dashboard's whole address as --url")
	}
	if token, err = coordinator.ReadLine(t.stateDir, coordinator.TokenFile); err != nil {
		return nil, &failure{code: "no_token", err: fmt.Errorf("no token: %w: run this where the robot runs, or give --state-dir, --config or COGNET_TOKEN", err)}
	}
	return &client.Client{URL: u.String(), Token: token, Robot: t.robot}, nil
}
