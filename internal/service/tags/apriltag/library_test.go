//go:build opencv

package apriltag

import (
	"strings"
	"testing"
)

func TestAMissingOrWrongLibrarySaysWhatToInstall(t *testing.T) {
	for file, cause := range map[string]string{"libapriltag.so.0": "libapriltag.so.0", "libm.so.6": "apriltag_detector_create"} {
		if _, err := open(file); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "apt install libapriltag-dev") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
