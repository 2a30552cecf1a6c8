//go:build guest

package kernel

import (
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/kernel/internal/usb"
	"github.com/cognet-robot/cognet/internal/project/mqtttest"
	"github.com/cognet-robot/cognet/types/device"
)

const (
	config = "/rover.yaml"
	broker = "127.0.0.1:1883"
	topics = "cognet/rover/"
)

// The hub's ports.
const (
	imuPort = iota
	motorPort
	cameraPort
	buttonPort
)

// Elsewhere these tests would drive whatever is on /dev/ttyACM0.
func TestMain(m *testing.M) {
	if line, _ := os.ReadFile("/proc/cmdline"); !strings.Contains(string(line), "cognet.rig=1") {
		fmt.Fprintln(os.Stderr, "these tests run only in their virtual machine: run scripts/kernel-rig")
		os.Exit(1)
	}
	if claim := os.Getenv(holdVariable); claim != "" {
		holdUntilKilled(claim)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, and should be %.4g ± %g", what, got, want, tolerance)
	}
}

// within waits for a condition on the guest's clock, which a busy host does not
// disturb, and logs how long that took.
func within(t *testing.T, limit time.Duration, what string, condition func() bool) {
	t.Helper()
	began := time.Now()
	for ; !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > limit {
			t.Fatalf("waited over %v for %s", limit, what)
		}
	}
	t.Logf("%v for %s", time.Since(began).Round(time.Millisecond), what)
}

// cable is a USB device that can be pulled out and put back.
type cable struct {
	t      *testing.T
	number int
	device usb.Device
	node   string
	port   *usb.Port
}

// connect plugs a device in until the test ends, and waits for its node.
func connect(t *testing.T, number int, device usb.Device, node string) *cable {
	t.Helper()
	c := &cable{t: t, number: number, device: device, node: node}
	c.plug()
	t.Cleanup(c.unplug)
	return c
}

func (c *cable) plug() {
	c.t.Helper()
	var err error
	mqtttest.Until(c.t, "a free port", func() bool {
		c.port, err = usb.Plug(c.number, c.device)
		return !errors.Is(err, syscall.EBUSY)
	})
	must(c.t, err)
	within(c.t, 10*time.Second, c.node+" to appear", c.present)
}

func (c *cable) unplug() {
	c.t.Helper()
	must(c.t, c.port.Unplug())
	mqtttest.Until(c.t, c.node+" to go", func() bool { return !c.present() })
}

func (c *cable) present() bool {
	_, err := os.Stat(c.node)
	return err == nil
}

// robot is a running cognet, seen through its embedded broker.
type robot struct {
	*mqtttest.Client
	t       *testing.T
	process *os.Process
}

func run(t *testing.T, config string, settings ...string) robot {
	t.Helper()
	args := []string{"run", config}
	for _, s := range append(settings, "name=rover", "mqtt.broker=embedded", "mqtt.listen="+broker, "state_dir="+t.TempDir()) {
		args = append(args, "--set", s)
	}
	process := mqtttest.Start(t, exec.Command("cognet", args...))
	within(t, 20*time.Second, "the robot to start", func() bool {
		link, err := net.Dial("tcp", broker)
		return err == nil && link.Close() == nil
	})
	r := robot{mqtttest.Connect(t, "tcp://"+broker, topics+"#"), t, process}
	r.Await(topics+"status", "online")
	return r
}

func last[T any](r robot, topic string) T {
	r.t.Helper()
	return mqtttest.Last[T](r.Client, topics+topic)
}

// becomes waits for a device to be in a state, and returns the cause that is given.
func (r robot) becomes(key string, state device.State, limit time.Duration) string {
	r.t.Helper()
	var health device.Health
	within(r.t, limit, key+" to be "+string(state), func() bool {
		health = last[device.Health](r, key+"/device/health")
		return health.State == state
	})
	return health.Error
}
