package bringup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/catalog/inventory"
)

func (e *examination) checkOpenCV() {
	if err := camera.NeedsOpenCV(); err != nil {
		cause, fix, _ := strings.Cut(err.Error(), ": ")
		e.add(Fail, "camera", cause, fix)
	}
}

func (e *examination) checkOnVideo(_ inventory.Device, c drivers.Claim) {
	source := inventory.BusName(c)
	if !e.exists(source) {
		e.add(Fail, "camera", source+" does not exist", "plug the camera in, or take its name from cognet scan")
		return
	}
	e.checkAccess(source)
	e.checkName("camera", "/dev/v4l", source)
}

// csiPlugins are the GStreamer plugins through which CSI cameras are read.
var csiPlugins = []struct{ shorthand, element, file, debianPackage string }{
	{"csi:pi", "libcamerasrc", "libgstlibcamera.so", "gstreamer1.0-libcamera"},
	{"csi:jetson", "nvarguscamerasrc", "libgstnvarguscamerasrc.so", "nvidia-l4t-gstreamer"},
}

// checkPlugins looks for the plugin of a CSI camera, or of a pipeline that starts with one.
func (e *examination) checkPlugins(source string) {
	source = strings.TrimSpace(source)
	for _, plugin := range csiPlugins {
		if !strings.HasPrefix(source, plugin.shorthand) && !strings.HasPrefix(source, plugin.element+" ") {
			continue
		}
		installed := slices.ContainsFunc(e.pluginFolders(), func(folder string) bool {
			info, err := os.Stat(e.Root + folder + "/" + plugin.file)
			return err == nil && info.Size() > 0 // NVIDIA's containers have empty files for the host to cover
		})
		if installed {
			e.add(OK, "camera", "GStreamer has "+plugin.element+", for "+plugin.shorthand, "")
		} else {
			e.add(Fail, "camera", "GStreamer lacks "+plugin.element+" ("+plugin.file+"), so "+plugin.shorthand+" gives no picture", "sudo apt-get install "+plugin.debianPackage)
		}
	}
}

// pluginFolders are the usual ones, and those that the environment adds.
func (b Board) pluginFolders() (folders []string) {
	for _, lib := range slices.Concat([]string{"/usr/lib", "/usr/lib64"}, b.list("/usr/lib", "*-linux-*")) {
		folders = append(folders, lib+"/gstreamer-1.0")
	}
	for _, variable := range []string{"GST_PLUGIN_PATH", "GST_PLUGIN_PATH_1_0", "GST_PLUGIN_SYSTEM_PATH", "GST_PLUGIN_SYSTEM_PATH_1_0"} {
		folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	}
	return append(folders, os.Getenv("HOME")+"/.local/share/gstreamer-1.0/plugins")
}
