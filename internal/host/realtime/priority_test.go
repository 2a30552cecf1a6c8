package realtime

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestARefusedPriorityIsBlamedOnItsTrueCause(t *testing.T) {
	const raiseLimit, giveTime, forbidden = "LimitRTPRIO=50", "sched_rt_runtime_us=-1", "RestrictRealtime"
	for _, c := range []struct{ limit, capabilities, share, want string }{
		{"0", "0", "950000", raiseLimit},
		{"99", "0", "0", giveTime},
		{"0", "1ffffffffff", "0", giveTime}, // root
		{"49", "0", "0", raiseLimit + giveTime},
		{"unlimited", "0", "950000", forbidden + giveTime},
	} {
		root := t.TempDir()
		for name, text := range map[string]string{
			"proc/self/limits": "Max realtime priority     " + c.limit + "    99\n",
			"proc/self/status": "CapEff:\t" + c.capabilities + "\n",
			"proc/self/cgroup": "4:cpu,cpuacct:/system.slice/cognet.service\n0::/system.slice/cognet.service\n",
			"sys/fs/cgroup/cpu,cpuacct/system.slice/cognet.service/cpu.rt_runtime_us": c.share + "\n",
		} {
			path := filepath.Join(root, name)
			if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
				t.Fatal(path)
			}
		}
		advice := Machine(root).adviceOn(unix.EPERM, 50)
		for _, part := range []string{raiseLimit, giveTime, forbidden} {
			if strings.Contains(advice, part) != strings.Contains(c.want, part) {
				t.Errorf("%+v: %s", c, advice)
			}
		}
	}
}
