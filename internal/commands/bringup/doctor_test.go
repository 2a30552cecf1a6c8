package bringup

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/robot"
)

const rover = `
imus: {imu: {chip: mpu6050, address: 0x68}}
buttons: {estop: {pin: GPIO17}}
motors: {base: {protocol: dynamixel, baud: 1000000, port: ` + ftdi + `, joints: {a: {id: 1}, b: {id: 2}}}}
`

func examine(t *testing.T, change tree, overrides ...string) []Finding {
	config := must(robot.Parse("robot.yaml", []byte(rover), robot.Extensions{}, append([]string{"state_dir=" + t.TempDir() + "/new"}, overrides...)...))
	return Doctor(fakeBoard(t, pi, change), config, catalog.Stock()) // the board has no buses to open
}

func problemsOf(findings []Finding) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Level == OK })
}

func TestDoctorPassesASoundBoard(t *testing.T) {
	findings := examine(t, tree{"/proc/900/limits": "Max locked memory unlimited unlimited\nMax realtime priority 50 50\n"},
		"realtime={priority: 50, cpu: 3, lock_memory: true}")
	wantText(t, findings, "permissions", "console", "usb latency", "36% of 100000 Hz", "of 1000000 baud", "priorities up to 50")
	if problems := problemsOf(findings); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	const uart = "motors.base.port=/dev/serial0"
	for _, c := range []struct {
		change    tree
		set       string
		level     Level
		text, fix string
	}{
		{tree{"/dev/ttyUSB0": "forbidden"}, "", Fail, "may not open " + ftdi, "usermod -aG dialout"},
		{tree{"/dev/i2c-1": "forbidden", "/etc/group": strings.Replace(pi["/etc/group"], "dialout", "root", 1)}, "", Fail, "no group", `KERNEL=="i2c-1"`},
		{tree{"/dev/i2c-1": "gone"}, "", Fail, "bus 1, which does not exist", "do_i2c"},
		{nil, "imus.imu.bus=7", Fail, "bus 7", "one of [1]"},
		{tree{"/sys/bus/i2c/devices/1-0068/driver": "-> ../rtc-ds1307"}, "", Fail, "rtc-ds1307 has 0x68", "other address"},
		{nil, "imus.imu={chip: bno055}", Warn, "stretches the clock", "i2c-gpio"},
		{nil, "imus.imu.bus_speed=400000", Warn, "runs at 100000 Hz", "i2c_arm_baudrate=400000"},
		{nil, "imus.imu={chip: mpu6050, bus_speed: 400000, rate: 1000}", Fail, "122% of 100000 Hz", "lower the rate"},
		{nil, "motors.base.baud=19200", Warn, "so there will be only", "raise the baud rate"},
		{tree{"/proc/cmdline": "console=serial0,115200 console=tty1"}, uart, Fail, "kernel's console", "cmdline.txt"},
		{tree{"/proc/consoles": "ttyS0   -W- (E  p a)  4:64"}, uart, Fail, "kernel's console", "cmdline.txt"},
		{tree{"/proc/7/comm": "agetty", "/proc/7/cmdline": "agetty\x00115200\x00ttyS0\x00"}, uart, Fail, "login console", "serial-getty@ttyS0"},
		{tree{"/proc/7/comm": "screen", "/proc/7/fd/5": "-> /dev/ttyUSB0"}, "", Fail, "screen (pid 7)", "stop that"},
		{tree{"/dev/ttyS0": "gone"}, uart, Fail, "does not exist", "enable_uart=1"},
		{tree{"/dev/ttyUSB0": "gone", "/proc/7/comm": "brltty"}, "", Fail, "does not exist", "remove brltty"},
		{tree{"/dev/ttyACM0": "", "/proc/7/comm": "ModemManager"}, "motors.base.port=/dev/ttyACM0", Warn, "modem commands", "disable"},
		{tree{"/sys/bus/usb-serial/devices/ttyUSB0/latency_timer": "16\n"}, "", Warn, "16 ms", `ATTR{latency_timer}="1"`},
		{nil, "motors.base.port=/dev/ttyUSB0", Warn, "after a replug", ftdi},
		{nil, "cameras.front.source=/dev/video4", Fail, "/dev/video4 does not exist", "cognet scan"},
		{tree{"/dev/gpiochip0": "gone"}, "", Fail, "reads as pressed", "board"},
		{nil, "realtime.priority=40", Warn, "limit is 0", "rtprio 40\" in /etc/security/limits.d/robot.conf and log in again; a service needs LimitRTPRIO=40"},
		{nil, "realtime.lock_memory=true", Warn, "8192 KiB", "memlock unlimited"},
		{nil, "realtime.cpu=4", Warn, "not online", "0-3"},
		{nil, "state_dir=doctor.go/state", Fail, "may not write", "state_dir"},
	} {
		var overrides []string
		if c.set != "" {
			overrides = []string{c.set}
		}
		findings := problemsOf(examine(t, c.change, overrides...))
		if !slices.ContainsFunc(findings, func(f Finding) bool {
			return f.Level == c.level && strings.Contains(f.Message, c.text) && strings.Contains(f.Fix, c.fix)
		}) {
			t.Errorf("want %s %q, %q; got %q", c.level, c.text, c.fix, findings)
		}
	}
}

func TestWithoutAConfigDoctorOnlyWarns(t *testing.T) {
	findings := Doctor(fakeBoard(t, pi, tree{"/dev/ttyUSB0": "forbidden", "/dev/i2c-1": "gone"}), nil, catalog.Stock())
	wantText(t, findings, "warn permissions", "warn i2c")
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Fail }) {
		t.Error(findings)
	}
}

// wiredSettings claims one place, on any kind of bus.
type wiredSettings struct {
	On      drivers.BusKind
	Name    string
	Address uint16
}

func (s wiredSettings) Claims() []drivers.Claim {
	return []drivers.Claim{{Bus: s.On, Name: s.Name, Address: s.Address}}
}

func TestDoctorLooksWhereverAUsersDeviceIsWired(t *testing.T) {
	own := robot.Extensions{Sensors: []drivers.Kind{drivers.Sensor("wired", func(wiredSettings, drivers.Env, *drivers.Mailbox[robot.Endpoint]) drivers.Device { return nil })}}
	pwm := tree{"/sys/class/pwm/pwmchip0/npwm": "2\n", "/sys/class/pwm/pwmchip0/export": ""}
	for _, c := range []struct {
		place  string
		change tree
		want   string // empty if all is well
	}{
		{"on: pwm, name: 0, address: 1", pwm, ""},
		{"on: pwm, name: 0, address: 2", pwm, "channel 2 of /sys/class/pwm/pwmchip0, which has 2"},
		{"on: pwm, name: 0", nil, "dtoverlay=pwm-2chan"},
		{"on: pwm, name: 0", tree{"/sys/class/pwm/pwmchip0/export": "forbidden"}, "may not write"},
		{"on: can, name: can0", tree{"/sys/class/net/can0/flags": "0x40081\n"}, ""},
		{"on: can, name: can0", tree{"/sys/class/net/can0/flags": "0x40080\n"}, "ip link set can0 up"},
		{"on: can, name: can0", nil, "sensors.s is on can0, which does not exist"},
		{"on: pin, name: GPIO5", tree{"/dev/gpiochip0": "gone"}, "sensors.s cannot reach its pins"},
		{"on: i2c, name: 1, address: 0x48", tree{"/sys/bus/i2c/devices/1-0048/driver": "-> ../lm75"}, "lm75 has 0x48"},
		{"on: serial, name: /dev/serial0", tree{"/proc/cmdline": "console=serial0,115200"}, "kernel's console"},
	} {
		config := must(robot.Parse("robot.yaml", []byte("sensors: {s: {kind: wired, "+c.place+"}}"), own, "state_dir="+t.TempDir()))
		problems := problemsOf(Doctor(fakeBoard(t, pi, c.change), config, own.Catalog()))
		if (c.want == "") != (len(problems) == 0) || !strings.Contains(fmt.Sprint(problems), c.want) {
			t.Errorf("%s: want %q, got %q", c.place, c.want, problems)
		}
	}
}
