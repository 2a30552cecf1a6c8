package realtime

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// GroupCause and GroupFix are for a priority that GroupHasNoTime explains.
const (
	GroupCause = "this kernel allows real-time only to a control group with a share of it (CONFIG_RT_GROUP_SCHED)"
	GroupFix   = "put kernel.sched_rt_runtime_us=-1 in /etc/sysctl.d/90-robot.conf and reboot, which also lets a real-time thread take all of its core"
)

// mostConfig bounds a kernel's unpacked configuration, which is about 250 KiB.
const mostConfig = 4 << 20

// Machine is the folder that holds /proc, /sys and /boot. It is empty for this machine.
type Machine string

func (m Machine) read(file string) []byte {
	data, _ := os.ReadFile(string(m) + file)
	return data
}

func (m Machine) text(file string) string { return strings.TrimSpace(string(m.read(file))) }

// word returns the first word after a label, in a file such as /proc/self/status.
func (m Machine) word(file, label string) string {
	for line := range strings.Lines(m.text(file)) {
		if rest, ok := strings.CutPrefix(line, label); ok {
			return append(strings.Fields(rest), "")[0]
		}
	}
	return ""
}

// adviceOn says what to do about the kernel's refusal of a priority.
func (m Machine) adviceOn(refusal error, priority int) string {
	raiseLimit := fmt.Sprintf("set LimitRTPRIO=%d in the service, or rtprio in /etc/security/limits.conf", priority)
	limited := priority > m.PriorityLimit()
	noTime, _ := m.GroupHasNoTime()
	switch {
	case noTime && limited:
		return raiseLimit + "; then, as " + GroupCause + ", and this one has none, " + GroupFix
	case limited || !errors.Is(refusal, unix.EPERM):
		return raiseLimit
	case noTime:
		return GroupCause + ", and this one has none: " + GroupFix
	}
	return "the limit allows it, so either the service or its container forbids it, as with RestrictRealtime, or " + GroupCause + ": for that, " + GroupFix
}

// PriorityLimit is the highest priority that this process's own rights allow.
func (m Machine) PriorityLimit() int {
	const highest = 99
	capabilities, _ := strconv.ParseUint(m.word("/proc/self/status", "CapEff:"), 16, 64)
	limit := m.word("/proc/self/limits", "Max realtime priority")
	if limit == "unlimited" || capabilities>>unix.CAP_SYS_NICE&1 != 0 {
		return highest
	}
	n, _ := strconv.Atoi(limit)
	return min(n, highest)
}

// GroupHasNoTime reports whether the kernel refuses every priority, even root's,
// to this process and to a systemd service. With CONFIG_RT_GROUP_SCHED, as on a
// Jetson, a control group has no real-time until it is given some, and systemd gives none.
func (m Machine) GroupHasNoTime() (ours, services bool) {
	const groups = "/sys/fs/cgroup"
	if m.text("/proc/sys/kernel/sched_rt_runtime_us") == "-1" || slices.Contains(strings.Fields(m.text("/proc/cmdline")), "rt_group_sched=0") {
		return false, false
	}
	unified := ""
	for line := range strings.Lines(m.text("/proc/self/cgroup")) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		if controllers == "" {
			unified = group
		} else if slices.Contains(strings.Split(controllers, ","), "cpu") { // version 1 shows each group's share
			hasNone := func(group string) bool {
				return m.text(path.Join(groups, controllers, group, "cpu.rt_runtime_us")) == "0"
			}
			return hasNone(group), hasNone("system.slice")
		}
	}
	// Version 2 has no shares, so once the cpu controller is on, only the topmost group has any time.
	services = slices.Contains(strings.Fields(m.text(groups+"/cgroup.subtree_control")), "cpu") && m.sharesByGroup()
	return services && unified != "/", services
}

// sharesByGroup reads the kernel's configuration, from wherever this system keeps it.
func (m Machine) sharesByGroup() bool {
	config := m.text("/boot/config-" + m.text("/proc/sys/kernel/osrelease"))
	if packed, err := gzip.NewReader(bytes.NewReader(m.read("/proc/config.gz"))); err == nil {
		unpacked, _ := io.ReadAll(io.LimitReader(packed, mostConfig))
		config = string(unpacked)
	}
	lines := strings.Split(config, "\n")
	return slices.Contains(lines, "CONFIG_RT_GROUP_SCHED=y") && !slices.Contains(lines, "CONFIG_RT_GROUP_SCHED_DEFAULT_DISABLED=y")
}
