package bringup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
)

// freePorts drops the ports that must not be opened: even that changes a
// holder's baud rate, and resets some boards.
func (v *ScanResult) freePorts(b Board, ports []string) (free []string) {
	running := b.processes()
	var seen []string
	for _, port := range ports {
		node := b.node(port)
		if slices.Contains(seen, node) {
			continue
		}
		seen = append(seen, node)
		if what, fix := b.console(node, running); what != "" {
			v.note("%s was left alone, because it is %s: %s", port, what, fix)
		} else if holders := b.holders(node, running); len(holders) > 0 {
			v.note("%s was left alone, because %s has it: stop that first", port, strings.Join(holders, " and "))
		} else if port == node {
			free = append(free, b.stableName("/dev/serial", node))
		} else {
			free = append(free, port)
		}
	}
	return free
}

// scanPorts tries all ports at once, because a silent one takes over half a minute.
func (v *ScanResult) scanPorts(ctx context.Context, b Board, o ScanOptions) error {
	if len(o.Protocols) == 0 && o.OnlyMotorsOnPorts { // the one protocol that was asked for is on another bus
		return nil
	}
	ports := v.freePorts(b, o.Ports)
	found, problems := make([][]motor.Found, len(ports)), make([]error, len(ports))
	sensors := make([][]Sensor, len(ports))
	var telling sync.Mutex
	var finished atomic.Int32
	wake := o.Clock.NewSignal()
	for i, port := range ports {
		o.Clock.Go(func() {
			found[i], sensors[i], problems[i] = o.scanPort(o.env(b.Buses), port, func(protocol string, baud int) {
				telling.Lock()
				defer telling.Unlock()
				if ctx.Err() == nil {
					o.Progress(fmt.Sprintf("trying %s at %d baud on %s", protocol, baud, port))
				}
			})
			finished.Add(1)
			wake.Notify()
		})
	}
	for int(finished.Load()) < len(ports) {
		if ctx.Err() != nil {
			telling.Lock() // wait for the last word of progress
			defer telling.Unlock()
			return errors.New("the scan was interrupted")
		}
		wake.Wait(100 * time.Millisecond)
	}
	for i, port := range ports {
		if problems[i] != nil {
			v.note("%v", problems[i])
		} else if len(sensors[i]) > 0 {
			v.Sensors = append(v.Sensors, sensors[i]...)
		} else if len(found[i]) == 0 {
			v.note("no motor answers on %s: check the motors' own power; new servos all have id 1 and drown each other out, so connect one at a time", port)
		} else {
			v.Motors = append(v.Motors, Port{Port: port, Joints: found[i]})
		}
	}
	return nil
}

// scanPort looks first for the motors whose protocols have no checksum, since
// they could take any other bytes for a command, and then for sensors, which are
// quicker to find than the other motors.
func (o ScanOptions) scanPort(env drivers.Env, port string, progress func(protocol string, baud int)) ([]motor.Found, []Sensor, error) {
	protocols := func(noChecksum bool) []motor.Protocol {
		return slices.DeleteFunc(slices.Clone(o.Protocols), func(p motor.Protocol) bool { return p.Spec().NoChecksum != noChecksum })
	}
	if found, err := motor.Probe(env, port, protocols(true), progress); err != nil || len(found) > 0 {
		return found, nil, err
	}
	if !o.OnlyMotorsOnPorts {
		if sensors, err := findSensors(env, o.Parts, drivers.OnSerial, port); err != nil || len(sensors) > 0 {
			return nil, sensors, err
		}
	}
	found, err := motor.Probe(env, port, protocols(false), progress)
	return found, nil, err
}
