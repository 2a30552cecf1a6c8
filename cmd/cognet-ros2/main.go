// Command cognet-ros2 joins a running robot to ROS 2. See docs/ros2.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cognet-robot/cognet/internal/commands/locate"
	"github.com/cognet-robot/cognet/internal/host/version"
	"github.com/cognet-robot/cognet/internal/ros2"
	"github.com/cognet-robot/cognet/internal/ros2/dds"
	"github.com/cognet-robot/cognet/internal/ros2/topics"
	"github.com/cognet-robot/cognet/robot"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	status := execute(ctx, os.Args[1:], os.Stderr)
	stop()
	os.Exit(status)
}

// options are the flags, but for those that say which robot is meant.
type options struct {
	network                      dds.Network
	discovery, namespace, source string
	cmdVel                       bool
}

// execute returns 0 once the context ends, 1 for a failure and 2 for bad usage.
func execute(ctx context.Context, args []string, stderr io.Writer) (status int) {
	command := &cobra.Command{
		Use:     "cognet-ros2",
		Short:   "Publish a running robot's sensors to ROS 2, and take /cmd_vel if asked to",
		Example: "  cognet-ros2\n  cognet-ros2 --cmd-vel --url rover.local:8080 --namespace rover",
		Version: version.String(), Args: cobra.NoArgs, SilenceErrors: true, SilenceUsage: true,
	}
	target := locate.Flags(command)
	var o options
	flags := command.Flags()
	flags.BoolVar(&o.cmdVel, "cmd-vel", false, "let /cmd_vel drive the robot while safety/auto is on; DDS has no password")
	flags.StringVar(&o.source, "source", "drive/auto", "the input, among the drive's sources, that /cmd_vel is written to")
	flags.StringVar(&o.namespace, "namespace", "", "put every topic under this ROS namespace")
	flags.IntVar(&o.network.Domain, "domain", 0, "the ROS domain (or ROS_DOMAIN_ID)")
	flags.StringVar(&o.discovery, "discovery", "localhost", "who can reach the topics: localhost, or subnet")
	flags.StringVar(&o.network.Interface, "interface", "", "with subnet, the network interface to use")
	flags.StringArrayVar(&o.network.Peers, "peer", nil, "with subnet, a machine that multicast does not reach (repeatable)")

	status = 2
	command.RunE = func(*cobra.Command, []string) error {
		if err := o.complete(flags.Changed); err != nil {
			return err
		}
		t := target(robot.Extensions{})
		_, err := t.Only()
		if lost, ok := errors.AsType[*locate.Error](err); ok && lost.Code == locate.Usage {
			return err // any other failure may pass once the robot runs
		}
		status = 1
		if t.Unreadable != nil {
			return t.Unreadable
		}
		participant, err := dds.Open(o.network)
		if err != nil {
			return err
		}
		defer participant.Close()
		bridge := ros2.Bridge{Find: t.Only, DDS: participant, Namespace: o.namespace, Source: o.source, Log: slog.New(slog.NewTextHandler(stderr, nil))}
		bridge.Log.Info("joined ROS 2", "domain", o.network.Domain, "discovery", o.discovery)
		return bridge.Run(ctx)
	}
	command.SetArgs(args)
	if err := command.Execute(); err != nil {
		fmt.Fprintln(stderr, "cognet-ros2:", err)
		return status
	}
	return 0
}

// complete checks the flags, and leaves each as the bridge takes it.
func (o *options) complete(given func(flag string) bool) (err error) {
	if text := os.Getenv("ROS_DOMAIN_ID"); text != "" && !given("domain") {
		if o.network.Domain, err = strconv.Atoi(text); err != nil {
			return fmt.Errorf("ROS_DOMAIN_ID is %.40q: set it to a whole number, or give --domain", text)
		}
	}
	switch {
	case o.discovery != "localhost" && o.discovery != "subnet":
		return fmt.Errorf("--discovery is %.40q: give localhost or subnet", o.discovery)
	case o.cmdVel && o.source == "":
		return errors.New("--source is empty: name an input, such as drive/auto")
	case !o.cmdVel && given("source"):
		return errors.New("--source says where /cmd_vel goes: add --cmd-vel")
	case !o.cmdVel:
		o.source = ""
	}
	o.network.Subnet = o.discovery == "subnet"
	if o.namespace, err = topics.Namespace(o.namespace); err != nil {
		return err
	}
	return o.network.Check()
}
