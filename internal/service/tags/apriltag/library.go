//go:build opencv

package apriltag

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// The first fields of the library's structures, which libapriltag.so.3 keeps in place.
// Before 3.3, refine_edges was an int holding 0 or 1, so clearing its first byte does the same.
typedef struct { int threads; float decimate, sigma; bool refine_edges; } detector;
typedef struct { int32_t width, height, stride; uint8_t *pixels; } picture;
typedef struct { void *family; int id, hamming; float margin; void *homography; double centre[2], corners[4][2]; } detection;
typedef struct { size_t item_size; int size, room; detection **items; } detections;

// Go cannot call a C function through a pointer.
static void *call_create(void *f) { return ((void *(*)(void))f)(); }
static void call_destroy(void *f, void *thing) { ((void (*)(void *))f)(thing); }
static void call_add_family(void *f, detector *d, void *family, int repairs) { ((void (*)(detector *, void *, int))f)(d, family, repairs); }
static detections *call_detect(void *f, detector *d, int width, int height, int stride, uint8_t *pixels) {
	picture p = {width, height, stride, pixels};
	return ((detections *(*)(detector *, picture *))f)(d, &p);
}
*/
import "C"

import (
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"
)

const (
	libraryName = "libapriltag.so.3"
	// leastSide is the least picture that the library is given, after decimation. It crashes on a tiny one.
	leastSide = 16
)

// functions holds the library's functions by name.
type functions map[string]unsafe.Pointer

var library = sync.OnceValues(func() (functions, error) { return open(libraryName) })

func open(file string) (functions, error) {
	runtime.LockOSThread() // dlerror is the thread's own
	defer runtime.UnlockOSThread()
	refuse := func() error {
		return fmt.Errorf("finding AprilTags takes libapriltag, which cannot be loaded (%s): run `sudo apt install libapriltag-dev`", C.GoString(C.dlerror()))
	}
	path := C.CString(file)
	defer C.free(unsafe.Pointer(path))
	handle := C.dlopen(path, C.RTLD_NOW)
	if handle == nil {
		return nil, refuse()
	}
	names := []string{"apriltag_detector_create", "apriltag_detector_add_family_bits", "apriltag_detector_detect", "apriltag_detections_destroy"}
	for family := range Families {
		names = append(names, family+"_create")
	}
	found := functions{}
	for _, name := range names {
		symbol := C.CString(name)
		found[name] = C.dlsym(handle, symbol)
		C.free(unsafe.Pointer(symbol))
		if found[name] == nil {
			return nil, refuse()
		}
	}
	return found, nil
}

// Load returns nil if tags can be found, and otherwise an error that says what to do.
func Load() error {
	_, err := library()
	return err
}

// A detector holds a table of up to 40 MB, and nothing of the last picture. So the
// process keeps one for each family that it has used, and callers take turns.
var (
	mu        sync.Mutex
	detectors = map[string]*C.detector{}
)

func (f functions) detectorOf(family string) *C.detector {
	if detectors[family] == nil {
		d := (*C.detector)(C.call_create(f["apriltag_detector_create"]))
		C.call_add_family(f["apriltag_detector_add_family_bits"], d, C.call_create(f[family+"_create"]), C.int(Families[family].repairs))
		d.threads = 1 // with more, a replay could differ
		detectors[family] = d
	}
	return detectors[family]
}

// Detect finds the tags of one of the Families, in no particular order. It looks for
// their outlines in a picture whose sides are shorter by the factor decimate.
func Detect(grey *image.Gray, family string, decimate int) ([]Detection, error) {
	f, err := library()
	width, height := grey.Rect.Dx(), grey.Rect.Dy()
	if err != nil || min(width, height) < leastSide*decimate {
		return nil, err
	}
	mu.Lock()
	defer mu.Unlock()
	d := f.detectorOf(family)
	// The library's refinement makes up for decimation. At full size it loses small tags.
	d.decimate, d.refine_edges = C.float(decimate), decimate > 1
	list := C.call_detect(f["apriltag_detector_detect"], d, C.int(width), C.int(height), C.int(grey.Stride), (*C.uint8_t)(&grey.Pix[0]))
	defer C.call_destroy(f["apriltag_detections_destroy"], unsafe.Pointer(list))

	found := make([]Detection, list.size)
	for i, item := range unsafe.Slice(list.items, list.size) {
		found[i].ID = int(item.id)
		for j, corner := range item.corners {
			found[i].Corners[j] = [2]float64{float64(corner[0]), float64(corner[1])}
		}
	}
	return found, nil
}
