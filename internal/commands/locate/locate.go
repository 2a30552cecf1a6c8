// Package locate finds the running robot that a command is for, and its token.
package locate

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/commands/stopconfig"
	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/coordinator/client"
	"github.com/cognet-robot/cognet/robot"
)

// Usage is the code of an Error that is a mistake on the command line.
const Usage = "usage"

// Error is a failure that the command line reports under a code of its own.
type Error struct {
	Code string
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func usageError(format string, args ...any) error {
	return &Error{Usage, fmt.Errorf(format, args...)}
}

// Target is what the user has said of the robot that a command is for.
type Target struct {
	Address, Token string
	StateDir       string
	API            robot.API
	Unreadable     error // why the config cannot be loaded at all, which only a stop goes on past

	robot string // the name given with --robot, which the API checks
	// These are of the config that was given. Its name is empty if it has problems.
	configPath, configName string
}

// Flags gives a command the flags that say which robot is meant, and returns their reader.
func Flags(command *cobra.Command) func(robot.Extensions) Target {
	flags := command.Flags()
	address := flags.String("url", "", "the robot's API, or its dashboard's address with the token (or COGNET_URL)")
	token := flags.String("token", "", "the API's token (or COGNET_TOKEN, which other users cannot see)")
	name := flags.String("robot", "", "choose the robot of this name, and refuse any other")
	stateDir := flags.String("state-dir", "", "find the address and token in this state_dir (default ./state)")
	configPath := flags.String("config", "", "find the address and token by this config")
	return func(extensions robot.Extensions) Target {
		t := Target{Address: cmp.Or(*address, os.Getenv("COGNET_URL")), Token: *token, StateDir: "state", robot: *name}
		t.API.SetDefaults()
		if *configPath != "" {
			t.takeConfig(*configPath, extensions)
		}
		t.StateDir = cmp.Or(*stateDir, t.StateDir)
		return t
	}
}

// takeConfig accepts a config that has problems, for those must not keep anyone from stopping the robot.
func (t *Target) takeConfig(path string, extensions robot.Extensions) {
	config, err := robot.Load(path, extensions)
	if config == nil {
		found := stopconfig.Read(path, nil, extensions.Catalog())
		t.StateDir, t.API.Token, t.Unreadable = found.StateDir, found.API.Token, err
		return
	}
	t.StateDir, t.API = config.StateDir, config.API
	if err == nil {
		t.configPath, t.configName = path, config.Name
	}
}

// Candidates lists the robots on this machine that the command may be for. It is
// empty if an address was given, or if the state folder shows none.
func (t Target) Candidates() ([]coordinator.Running, error) {
	if t.Address != "" {
		return nil, nil
	}
	all := coordinator.ListRunning(t.StateDir)
	named := slices.DeleteFunc(slices.Clone(all), func(r coordinator.Running) bool { return !t.mayMean(r) })
	switch {
	case len(named) > 0:
		return named, nil
	case len(all) > 0 && t.robot == "" && t.configName != "":
		return nil, fmt.Errorf("%w: %s is not running with the state_dir %s; to reach one that is, give its --url:%s", client.ErrUnreachable, t.configName, t.StateDir, listRobots(all))
	}
	return all, nil
}

// mayMean also goes by a config's path, since --set may have given its robot another name.
func (t Target) mayMean(r coordinator.Running) bool {
	if t.robot != "" {
		return r.Name == t.robot
	}
	return t.configName == "" || r.Name == t.configName || r.Config == "" || r.StartedFrom(t.configPath)
}

// Describe names a robot, and says if it is simulated.
func Describe(r coordinator.Running) string {
	if r.Simulated {
		return r.Name + " (simulated)"
	}
	return r.Name
}

func listRobots(robots []coordinator.Running) (lines string) {
	for _, r := range robots {
		lines += fmt.Sprintf("\n  %s: %s", Describe(r), cmp.Or(r.URL, "no address"))
	}
	return lines
}

// Only returns the client of the one robot that is meant. It does not guess
// between two: a command for a simulator must never move a real robot.
func (t Target) Only() (*client.Client, error) {
	robots, err := t.Candidates()
	switch {
	case err != nil:
		return nil, err
	case len(robots) > 1:
		return nil, &Error{"ambiguous_robot", fmt.Errorf("several robots run with the state_dir %s, so choose one with --url or --robot:%s", t.StateDir, listRobots(robots))}
	case len(robots) == 1:
		return t.ClientOf(robots[0])
	}
	stored, _ := coordinator.ReadLine(t.StateDir, coordinator.AddressFile) // a robot of an earlier release leaves only this
	if errors.Is(unix.Access(t.StateDir, unix.W_OK), unix.EROFS) {         // where a robot can leave nothing
		stored = cmp.Or(stored, t.listenAddress())
	}
	return t.client(stored)
}

// ClientOf returns the client of one of the candidates.
func (t Target) ClientOf(r coordinator.Running) (*client.Client, error) {
	if r.URL != "" {
		return t.client(r.URL)
	}
	// On a full disk it could not store its address. The config's will do, unless another robot has that.
	guess := t.listenAddress()
	if slices.ContainsFunc(coordinator.ListRunning(t.StateDir), func(other coordinator.Running) bool { return other.URL == guess }) {
		return nil, fmt.Errorf("%w: %s has no API, or could not store its address: give --url, or use MQTT", client.ErrUnreachable, Describe(r))
	}
	t.robot = cmp.Or(t.robot, r.Name)
	return t.client(guess)
}

// listenAddress is where the config puts the API, or empty if that is off.
func (t Target) listenAddress() string {
	if strings.EqualFold(t.API.Listen, "off") {
		return ""
	}
	return "http://" + strings.Replace(t.API.Listen, "0.0.0.0", "127.0.0.1", 1)
}

// client falls back on the address and the token of a robot on this machine.
// That robot's token is never sent to another machine.
func (t Target) client(stored string) (*client.Client, error) {
	address := cmp.Or(t.Address, stored, t.listenAddress())
	if address == "" {
		return nil, usageError("the config has api.listen: off, so there is no API to call")
	}
	u, pasted, err := client.ParseURL(address)
	if err != nil {
		return nil, usageError("%v", err)
	}
	token := strings.TrimSpace(cmp.Or(t.Token, pasted, os.Getenv("COGNET_TOKEN"), t.API.Token))
	if token != "" {
		return &client.Client{URL: u.String(), Token: token, Robot: t.robot}, nil
	}
	if t.Address+stored == "" { // whatever has the usual port is not this folder's robot
		return nil, fmt.Errorf("%w: none is running with the state_dir %s: start one with cognet run, or give --url, --state-dir or --config", client.ErrUnreachable, t.StateDir)
	}
	ours := u.String() == stored || slices.ContainsFunc(coordinator.ListRunning(t.StateDir), func(r coordinator.Running) bool { return r.URL == u.String() })
	if !ours && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return nil, usageError("set COGNET_TOKEN to that robot's token, or give its dashboard's whole address as --url")
	}
	if token, err = coordinator.ReadLine(t.StateDir, coordinator.TokenFile); err != nil {
		return nil, &Error{"no_token", fmt.Errorf("no token: %w: run this where the robot runs, or give --state-dir, --config or COGNET_TOKEN", err)}
	}
	return &client.Client{URL: u.String(), Token: token, Robot: t.robot}, nil
}
