package bringup

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/catalog"
)

// adapter is an I2C bus as sysfs has it: a link to its folder under its device, which links to its node in the device tree.
type adapter struct {
	number                         int
	name, device, node, compatible string
}

func boardWith(model, compatible string, adapters ...adapter) tree {
	const base = "/sys/firmware/devicetree/base"
	files := tree{base + "/model": model + "\x00", base + "/compatible": compatible + "\x00"}
	for _, a := range adapters {
		bus := fmt.Sprint("i2c-", a.number)
		folder := "/sys/devices/platform/" + a.device + "/" + bus
		files["/dev/"+bus], files[folder+"/name"] = "", a.name+"\n"
		files["/sys/bus/i2c/devices/"+bus] = "-> ../../../.." + folder
		if a.node != "" {
			files[folder+"/of_node"] = "-> " + strings.Repeat("../", strings.Count(folder, "/")) + base[1:] + a.node
			files[base+a.node+"/compatible"] = a.compatible + "\x00"
		}
	}
	return files
}

func bcm2835(number int, address string) adapter {
	return adapter{number, "bcm2835 (i2c@7e" + address + ")", "soc/fe" + address + ".i2c", "/soc/i2c@7e" + address, "brcm,bcm2835-i2c"}
}

func rp1(number int, address string) adapter {
	return adapter{number, "Synopsys DesignWare I2C adapter", "axi/1000120000.pcie/1f000" + address + ".i2c", "/axi/pcie@120000/rp1/i2c@" + address, "snps,designware-i2c"}
}

func tegra(number int, address string) adapter {
	return adapter{number, address + ".i2c", "bus@0/" + address + ".i2c", "/bus@0/i2c@" + address, "nvidia,tegra194-i2c"}
}

// The names are those that i2cdetect -l prints on these boards, and the nodes those of their device trees.
var (
	pi5 = boardWith("Raspberry Pi 5 Model B Rev 1.0", "raspberrypi,5-model-b\x00brcm,bcm2712",
		rp1(1, "74000"), rp1(2, "78000"), rp1(10, "88000"), rp1(11, "80000"),
		adapter{3, "300000002.i2c", "300000002.i2c", "/i2c@3", "i2c-gpio"},
		adapter{13, "107d508200.i2c", "soc/107d508200.i2c", "/soc@107c000000/i2c@7d508200", "brcm,brcmstb-i2c"},
		adapter{14, "107d508280.i2c", "soc/107d508280.i2c", "/soc@107c000000/i2c@7d508280", "brcm,brcmstb-i2c"})
	orinNano = boardWith("NVIDIA Jetson Orin Nano Developer Kit", "nvidia,p3768-0000+p3767-0005\x00nvidia,tegra234",
		tegra(0, "3160000"), tegra(1, "c240000"), tegra(2, "3180000"), tegra(5, "31b0000"), tegra(7, "c250000"),
		adapter{4, "Tegra BPMP I2C adapter", "bpmp/bpmp:i2c", "/bpmp/i2c", "nvidia,tegra186-bpmp-i2c"},
		adapter{9, "NVIDIA SOC i2c adapter 0", "13800000.display", "", ""},
		adapter{10, "CP2112 SMBus Bridge on hidraw0", "bus@0/3610000.usb/usb1/1-2/1-2:1.0/0003:10C4:EA90.0001", "", ""})
)

func TestABoardsOwnI2CBusesAreToldFromTheHeadersByItsDeviceTree(t *testing.T) {
	for _, c := range []struct {
		board        tree
		wiredThenOwn string
	}{
		{boardWith("Raspberry Pi 3 Model B Plus Rev 1.3", "brcm,bcm2837", bcm2835(1, "804000"), bcm2835(2, "805000")), "[1] [2]"},
		{boardWith("Raspberry Pi 4 Model B Rev 1.5", "brcm,bcm2711", bcm2835(1, "804000"), bcm2835(3, "205600"), bcm2835(22, "205000"),
			adapter{0, "i2c-22-mux (chan_id 0)", "soc/fe205000.i2c/i2c-22", "/soc/i2c0mux/i2c@0", ""},
			adapter{10, "i2c-22-mux (chan_id 1)", "soc/fe205000.i2c/i2c-22", "/soc/i2c0mux/i2c@1", ""},
			adapter{20, "fef04500.i2c", "soc/fef04500.i2c", "/soc/i2c@7ef04500", "brcm,bcm2711-hdmi-i2c"},
			adapter{21, "fef09500.i2c", "soc/fef09500.i2c", "/soc/i2c@7ef09500", "brcm,bcm2711-hdmi-i2c"}), "[1 3] [0 10 20 21 22]"},
		{pi5, "[1 2 3] [10 11 13 14]"},
		{boardWith("NVIDIA Jetson Nano Developer Kit", "nvidia,jetson-nano\x00nvidia,tegra210",
			tegra(0, "7000c000"), tegra(1, "7000c400"), tegra(2, "7000c500"), tegra(3, "7000c700"), tegra(4, "7000d000"), tegra(5, "7000d100"),
			adapter{6, "Tegra I2C adapter", "50000000.host1x/546c0000.i2c", "/host1x/i2c@546c0000", "nvidia,tegra210-vii2c"}), "[0 1] [2 3 4 5 6]"},
		{boardWith("Jetson-AGX", "nvidia,tegra194", tegra(0, "3160000"), tegra(1, "c240000"), tegra(7, "c250000"), tegra(8, "31e0000")), "[1 8] [0 7]"},
		{orinNano, "[1 7 10] [0 2 4 5 9]"},
	} {
		b := fakeBoard(t, c.board)
		if got := fmt.Sprint(b.i2cBuses()); got != c.wiredThenOwn {
			t.Errorf("a %s has %s, and should have %s", b.model(), got, c.wiredThenOwn)
		}
	}
}

func TestAPi5WithOnlyItsHDMIBusesIsToldToEnableI2C(t *testing.T) {
	b := fakeBoard(t, pi5, tree{"/dev/i2c-1": "gone", "/dev/i2c-2": "gone", "/dev/i2c-3": "gone"})
	wantText(t, Doctor(b, nil, catalog.Stock()), "there is no I2C bus for sensors sudo raspi-config nonint do_i2c 0")
	if _, buses := new(ScanResult).usualPlaces(b); len(buses) > 0 {
		t.Errorf("scan would look at %v", buses)
	}
	wantFindings(t, examine(t, nil, "imus.imu.bus=20"), "i2c", "warn … /dev/i2c-20, which is one of the board's own … one of [1]")
}

// wantFindings wants one check's findings to be these, each given as parts between ellipses.
func wantFindings(t *testing.T, findings []Finding, check string, want ...string) {
	t.Helper()
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Check != check || strings.Contains(f.Message, "OpenCV") })
	if len(findings) != len(want) {
		t.Errorf("want %q, got %q", want, findings)
		return
	}
	for i, f := range findings {
		wantText(t, f, strings.Split(want[i], " … ")...)
	}
}

func with(trees ...tree) tree {
	all := tree{}
	for _, files := range trees {
		maps.Copy(all, files)
	}
	return all
}

func TestDoctorLooksForACSICamerasPlugin(t *testing.T) {
	const folder = "/usr/lib/aarch64-linux-gnu/gstreamer-1.0/"
	t.Setenv("GST_PLUGIN_PATH", "/opt/a:/opt/b")
	for _, c := range []struct {
		source string
		files  tree
		want   string
	}{
		{"csi:pi", tree{folder + "libgstapp.so": "ELF"}, "fail … libcamerasrc … install gstreamer1.0-libcamera"},
		{"libcamerasrc ! queue", nil, "fail … gstreamer1.0-libcamera"},
		{"csi:pi:/base/soc/imx219", tree{folder + "libgstlibcamera.so": "ELF"}, "ok … libcamerasrc"},
		{"csi:pi", tree{"/opt/b/libgstlibcamera.so": "ELF"}, "ok … libcamerasrc"},
		{"csi:jetson", tree{folder + "libgstlibcamera.so": "ELF"}, "fail … nvarguscamerasrc … install nvidia-l4t-gstreamer"},
		{"csi:jetson", tree{folder + "libgstnvarguscamerasrc.so": ""}, "fail … nvarguscamerasrc"},
		{"csi:jetson:1", tree{folder + "libgstnvarguscamerasrc.so": "ELF"}, "ok … nvarguscamerasrc"},
	} {
		wantFindings(t, examine(t, c.files, "cameras.front.source="+c.source), "camera", c.want)
	}
	findings := Doctor(fakeBoard(t, tree{"/sys/class/video4linux/video0/name": "rp1-cfe-csi2_ch0\n"}), nil, catalog.Stock())
	wantFindings(t, findings, "camera", "warn … gstreamer1.0-libcamera")
	wantFindings(t, findings, "permissions") // csi:pi is no file
}

func TestDoctorSaysWhetherModemManagerIsKeptOffAPort(t *testing.T) {
	const ftdiRecord = "S:serial/by-id/usb-FTDI\nE:ID_VENDOR_ID=0403\nE:ID_MODEL_ID=6001\nE:ID_MM_CANDIDATE=1\n"
	for record, want := range map[string]string{
		ftdiRecord + "E:ID_MM_DEVICE_IGNORE=1\n":                           "ok … keeps ModemManager off",
		ftdiRecord + "E:ID_MM_PORT_IGNORE=1\n":                             "ok … keeps ModemManager off",
		ftdiRecord + "E:ID_MM_DEVICE_IGNORE=1\nE:ID_MM_DEVICE_PROCESS=1\n": "warn … no udev rule",
		ftdiRecord: `warn … no udev rule … ENV{ID_VENDOR_ID}=="0403", ENV{ID_MODEL_ID}=="6001", ENV{ID_MM_DEVICE_IGNORE}="1"`,
		"gone":     `warn … KERNEL=="ttyUSB0"`,
	} {
		port := tree{"/sys/class/tty/ttyUSB0/dev": "188:0\n", "/run/udev/data/c188:0": record}
		wantFindings(t, examine(t, with(port, tree{"/proc/7/comm": "ModemManager"})), "serial", want)
		wantFindings(t, examine(t, port), "serial")
	}
}

func TestDoctorTellsALowLimitFromAControlGroupWithoutRealTime(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte("CONFIG_FAIR_GROUP_SCHED=y\nCONFIG_RT_GROUP_SCHED=y\n")))
	must(0, w.Close())
	const cpu = "/sys/fs/cgroup/cpu,cpuacct/"
	const group, limit, fine = "warn … CONFIG_RT_GROUP_SCHED … a service's has none … sched_rt_runtime_us=-1", "warn … limit is 0 … LimitRTPRIO=40", "ok … up to 99"
	allowed := tree{"/proc/900/limits": "Max realtime priority 99 99\n"}
	jetPack5 := tree{"/proc/900/cgroup": "5:cpuset:/\n4:cpu,cpuacct:/\n0::/user.slice\n", cpu + "cpu.rt_runtime_us": "950000\n", cpu + "system.slice/cpu.rt_runtime_us": "0\n"}
	jetPack6 := tree{"/proc/900/cgroup": "0::/user.slice/user-1000.slice\n", "/sys/fs/cgroup/cgroup.subtree_control": "cpuset cpu io memory\n", "/proc/config.gz": packed.String()}
	for _, c := range []struct {
		board tree
		want  []string
	}{
		{nil, []string{limit}},
		{with(jetPack5, allowed), []string{group}},
		{with(jetPack6, allowed), []string{group}},
		{jetPack6, []string{group, limit}},
		{with(jetPack6, allowed, tree{"/proc/config.gz": "gone", "/proc/sys/kernel/osrelease": "5.15\n", "/boot/config-5.15": "CONFIG_RT_GROUP_SCHED=y\n"}), []string{group}},
		{with(jetPack6, allowed, tree{"/proc/config.gz": "gone", "/proc/sys/kernel/osrelease": "6.1\n", "/boot/config-6.1": "# CONFIG_RT_GROUP_SCHED is not set\n"}), []string{fine}},
		{with(jetPack6, allowed, tree{"/sys/fs/cgroup/cgroup.subtree_control": "cpuset memory\n"}), []string{fine}},
		{with(jetPack5, allowed, tree{"/proc/sys/kernel/sched_rt_runtime_us": "-1\n"}), []string{fine}},
	} {
		wantFindings(t, examine(t, c.board, "realtime.priority=40"), "real-time", c.want...)
	}
}

func TestDoctorWantsAResistorOnAJetsonsButton(t *testing.T) {
	jetson := tree{"/sys/firmware/devicetree/base/model": "NVIDIA Jetson Orin Nano Developer Kit\x00"}
	wantFindings(t, examine(t, jetson), "gpio", "fail … 1 kΩ … 100 Ω … buttons.estop.pull: external")
	wantFindings(t, examine(t, jetson, "buttons.estop.pull=external"), "gpio")
}
