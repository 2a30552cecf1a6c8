package bringup

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/host/realtime"
	"github.com/cognet-robot/cognet/robot"
)

// Level is how much a finding matters.
type Level string

// The levels of a finding.
const (
	OK   Level = "ok"
	Warn Level = "warn" // the robot runs, but less well than it could
	Fail Level = "fail" // a part of the robot will not work
)

// Finding is the result of one check.
type Finding struct {
	Level   Level  `json:"level"`
	Check   string `json:"check"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// examination is one run of Doctor.
type examination struct {
	Board
	config   *robot.Config // nil for none
	parts    catalog.Catalog
	running  []process
	findings []Finding
}

// Doctor checks that a board is ready for a config's devices or, with a nil
// config, for those that are plugged in. It opens none, and changes nothing.
func Doctor(b Board, config *robot.Config, parts catalog.Catalog) []Finding {
	e := &examination{Board: b, config: config, parts: parts, running: b.processes()}
	if config == nil {
		e.checkWhatIsPluggedIn()
	} else {
		e.checkDevices(config.Inventory())
	}
	e.checkRealtime()
	e.checkState()
	return e.findings
}

func (e *examination) add(level Level, check, message, fix string) {
	if level == Fail && e.config == nil {
		level = Warn // the robot may not need that device
	}
	if f := (Finding{level, check, printable(message), fix}); !slices.Contains(e.findings, f) {
		e.findings = append(e.findings, f)
	}
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// checkAccess is for a device that exists.
func (e *examination) checkAccess(path string) {
	const check = "permissions"
	if e.Access(e.Root+path, unix.R_OK|unix.W_OK) == nil {
		e.add(OK, check, path+" may be opened", "")
		return
	}
	message := "this user may not open " + path
	gid, group := e.groupOf(path)
	switch {
	case group == "" || group == "root" || group == "tty":
		e.add(Fail, check, message+", and no group for users has it", fmt.Sprintf(
			`put KERNEL=="%s", GROUP="dialout", MODE="0660" in /etc/udev/rules.d/90-robot.rules, join that group and reboot`, filepath.Base(e.node(path))))
	case slices.Contains(e.field("/proc/self/status", "Groups:"), gid):
		e.add(Fail, check, message+", though it is in the group "+group, "allow the device in the container or service that cognet runs in")
	default:
		e.add(Fail, check, message+", which belongs to the group "+group, "sudo usermod -aG "+group+" $USER, then log in again")
	}
}

// groupOf returns the group that may read and write a device, if one may.
func (b Board) groupOf(path string) (gid, name string) {
	info, err := os.Stat(b.Root + path)
	if err != nil || info.Mode().Perm()&0o060 != 0o060 {
		return "", ""
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		gid = fmt.Sprint(stat.Gid)
	}
	for line := range strings.Lines(b.text("/etc/group")) {
		if fields := strings.Split(line, ":"); len(fields) > 2 && fields[2] == gid {
			return gid, fields[0]
		}
	}
	return gid, gid
}

// limit returns one of this process's soft limits, or -1 if it is unlimited.
func (b Board) limit(label string) int64 {
	words := append(b.field("/proc/self/limits", label), "0")
	n, err := strconv.ParseInt(words[0], 10, 64)
	if err != nil {
		return -1
	}
	return n
}

// checkRealtime only warns, because the robot runs without what it is denied.
func (e *examination) checkRealtime() {
	const check, relogin = "real-time", " in /etc/security/limits.d/robot.conf and log in again; a service needs "
	var wanted robot.Realtime
	if e.config != nil {
		wanted = e.config.Realtime
	}
	machine := realtime.Machine(e.Root)
	priority := machine.PriorityLimit()
	ours, services := machine.GroupHasNoTime()
	noTime := wanted.Priority > 0 && (ours || services)
	if noTime {
		whose := "a service's"
		if !services {
			whose = "this session's"
		}
		e.add(Warn, check, fmt.Sprintf("realtime.priority will be refused whatever the limit, even to root: %s, and %s has none",
			realtime.GroupCause, whose), realtime.GroupFix)
	}
	switch {
	case wanted.Priority > priority:
		e.add(Warn, check, fmt.Sprintf("realtime.priority is %d, and this user's limit is %d", wanted.Priority, priority),
			fmt.Sprintf(`put "YOUR_USER - rtprio %d"%sLimitRTPRIO=%[1]d`, wanted.Priority, relogin))
	case noTime:
	case priority == 0:
		e.add(OK, check, "this user has no real-time priority, and none is asked for", "")
	default:
		e.add(OK, check, fmt.Sprintf("this user may use real-time priorities up to %d", priority), "")
	}
	effectiveUser := append(e.field("/proc/self/status", "Uid:"), "", "")[1]
	if lockable := e.limit("Max locked memory"); wanted.LockMemory && lockable >= 0 && effectiveUser != "0" {
		e.add(Warn, check, fmt.Sprintf("realtime.lock_memory is on, and this user may lock only %d KiB", lockable>>10),
			`put "YOUR_USER - memlock unlimited"`+relogin+"LimitMEMLOCK=infinity")
	}
	if cores := e.text("/sys/devices/system/cpu/online"); wanted.CPU != nil && cores != "" && !inRanges(cores, *wanted.CPU) {
		e.add(Warn, check, fmt.Sprintf("realtime.cpu is %d, and that core is not online", *wanted.CPU), "choose one of "+cores)
	}
}

// inRanges reads a list such as 0-3,6.
func inRanges(list string, n int) bool {
	for part := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(part, "-")
		low, _ := strconv.Atoi(from)
		if high, _ := strconv.Atoi(cmp.Or(to, from)); low <= n && n <= high {
			return true
		}
	}
	return false
}

// checkState looks at the state folder, or at the nearest one above it that exists.
func (e *examination) checkState() {
	if e.config == nil {
		return
	}
	folder := e.config.StateDir
	info, err := os.Stat(folder)
	for err != nil && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		info, err = os.Stat(folder)
	}
	if err != nil || !info.IsDir() || e.Access(folder, unix.W_OK|unix.X_OK) != nil {
		e.add(Fail, "state", "this user may not write in "+folder, "run as the robot's user, or choose another state_dir")
		return
	}
	e.add(OK, "state", e.config.StateDir+" may be written", "")
}
