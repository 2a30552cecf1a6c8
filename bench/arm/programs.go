package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/bench/process"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
)

// program is one way to make the follower copy the leader.
type program struct {
	name string
	// start returns once all its processes have been started.
	start func(t *trial) error
	// nudge, if set, is called again and again until the follower has its first command.
	nudge func(t *trial)
}

func buildPrograms(dir string) (cognet, roscpp, rospy program, err error) {
	binary, err := process.Build(dir, "../cmd/cognet")
	for _, node := range []string{"leader", "follower"} {
		compile := exec.Command("sh", "-c", `g++ -O2 -std=c++17 -Wall -Werror "$0" -o "$1" $(pkg-config --cflags --libs roscpp sensor_msgs)`,
			"arm/ros/"+node+".cpp", filepath.Join(dir, node))
		if out, failed := compile.CombinedOutput(); failed != nil {
			err = errors.Join(err, fmt.Errorf("compiling the roscpp %s: %w: %s", node, failed, out))
		}
	}
	cognet = program{name: "cognet", start: func(t *trial) error { return startCognet(t, binary) }, nudge: enableAuto}
	roscpp = rosProgram("roscpp", func(node string) []string { return []string{filepath.Join(dir, node)} })
	rospy = rosProgram("rospy", func(node string) []string { return []string{"/usr/bin/python3", "-B", "arm/ros/" + node + ".py"} })
	return cognet, roscpp, rospy, err
}

func startCognet(t *trial, binary string) error {
	env := []string{"LEADER_PORT=" + t.arms.leaderPort, "FOLLOWER_PORT=" + t.arms.followerPort}
	settings := []string{"state_dir=" + t.dir, fmt.Sprint("motors.leader.rate=", rate), fmt.Sprint("motors.follower.rate=", rate)}
	words := []string{binary, "run", "arm/robot.yaml"}
	for _, setting := range append(settings, os.Args[1:]...) {
		words = append(words, "--set", setting)
	}
	return t.start(env, words...)
}

// enableAuto does what a person must before a follower moves. It has no effect until the robot is ready.
func enableAuto(t *trial) {
	const mutation = `{"mutations": [{"entity_id": "self", "set_components": {"safety/auto": {"enabled": true}}}]}`
	address, token, err := process.API(t.dir)
	if err != nil {
		return
	}
	route := address + "/api/v1/ecs/arm/coordinator/mutations?token=" + token
	client := http.Client{Timeout: time.Second}
	if reply, err := client.Post(route, "application/json", strings.NewReader(mutation)); err == nil {
		reply.Body.Close()
	}
}

// rosProgram starts a master of its own on loopback and, as roslaunch does, the nodes once it listens.
func rosProgram(name string, command func(node string) []string) program {
	return program{name: name, start: func(t *trial) error {
		master, err := mqtttest.FreeAddress()
		if err != nil {
			return err
		}
		_, masterPort, _ := net.SplitHostPort(master)
		env := []string{"ROS_IP=127.0.0.1", "ROS_MASTER_URI=http://" + master, "ROS_HOME=" + t.dir}
		if err := t.start(env, "rosmaster", "--core", "-p", masterPort); err != nil {
			return err
		}
		if !await(func() bool { return listens(master) }) {
			return errors.New("rosmaster does not listen")
		}
		startNode := func(node, port string) error {
			return t.start(env, append(command(node), "_port:="+port, fmt.Sprint("_rate:=", rate))...)
		}
		return errors.Join(startNode("leader", t.arms.leaderPort), startNode("follower", t.arms.followerPort))
	}}
}

func listens(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}
