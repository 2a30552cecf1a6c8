//go:build opencv

package tags

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers/camera"
	"github.com/cognet-robot/cognet/internal/host/clock"
	"github.com/cognet-robot/cognet/internal/scenery/plane"
	"github.com/cognet-robot/cognet/internal/scenery/simcam"
	"github.com/cognet-robot/cognet/internal/service/tags/apriltag"
	"github.com/cognet-robot/cognet/types/body"
	"github.com/cognet-robot/cognet/types/vision"
)

func sized(metres float64) *Config {
	c := &Config{Size: metres}
	c.SetDefaults()
	return c
}

func plainCamera() camera.Config {
	return camera.Config{Width: 640, Height: 480, Lens: new(simcam.DefaultLens(640, 480))}
}

// studio opens an emulated camera, and returns a function that takes a picture of some tags from the origin.
func studio(t testing.TB, config camera.Config, walls ...plane.Wall) func(...simcam.Tag) vision.Frame {
	c := simcam.New(func() body.Pose { return body.Pose{} }, func() []simcam.Ball { return nil })
	if scene := (plane.Scene{Walls: walls}); len(walls) > 0 {
		c.ShowObstacles(func(from body.Pose, angle, spread float64) float64 {
			return scene.Range(complex(from.X, from.Y), from.Heading+angle, spread)
		})
	}
	virtual := clock.NewVirtual()
	t.Cleanup(virtual.Close)
	source, err := c.Open(virtual, "", config)
	if err != nil {
		t.Fatal(err)
	}
	return func(tags ...simcam.Tag) vision.Frame {
		c.ShowTags(tags)
		frame, err := source.Read()
		if err != nil {
			t.Fatal(err)
		}
		return frame
	}
}

func findIn(t testing.TB, c *Config, frame vision.Frame, from camera.Config) []vision.Tag {
	t.Helper()
	found, err := c.find(frame, from)
	if err != nil {
		t.Fatal(err)
	}
	return found.Tags
}

// angleFrom is the angle between an orientation and that of some roll, pitch and yaw.
func angleFrom(q body.Quaternion, roll, pitch, yaw float64) float64 {
	sr, cr := math.Sincos(roll / 2)
	sp, cp := math.Sincos(pitch / 2)
	sy, cy := math.Sincos(yaw / 2)
	cos := q.W*(cr*cp*cy+sr*sp*sy) + q.X*(sr*cp*cy-cr*sp*sy) + q.Y*(cr*sp*cy+sr*cp*sy) + q.Z*(cr*cp*sy-sr*sp*cy)
	return 2 * math.Acos(min(1, math.Abs(cos)))
}

// randomTag is from 0.4 to 1.4 m in front of a camera that is about level. Every other one is upright and square to it.
func randomTag(random *rand.Rand, m camera.Mount) simcam.Tag {
	between := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	far, bearing := 0.9+between(0.5), m.Yaw+between(0.3)
	tag := simcam.Tag{
		ID: random.IntN(simcam.TagIDs), Size: 0.1, Yaw: m.Yaw + math.Pi,
		X: m.X + far*math.Cos(bearing), Y: m.Y + far*math.Sin(bearing), Z: m.Z + far*(between(0.15)-math.Tan(m.Pitch)),
	}
	if tag.ID%2 == 1 {
		tag.Roll, tag.Pitch, tag.Yaw = between(math.Pi), between(0.5), tag.Yaw+between(0.6)
	}
	return tag
}

func TestPosesAreThoseThatTheSimulatorDrew(t *testing.T) {
	doubled := realLens
	doubled.Width, doubled.Height, doubled.FX, doubled.FY, doubled.CX, doubled.CY = 1280, 960, 1071.8, 1071.8, 685.1, 471.7
	for name, change := range map[string]func(*camera.Config){
		"plain":                    func(*camera.Config) {},
		"mounted":                  func(c *camera.Config) { c.Mount = camera.Mount{X: 0.1, Y: -0.05, Z: 0.3, Pitch: 0.25, Yaw: 0.8} },
		"upside down, to the rear": func(c *camera.Config) { c.Mount = camera.Mount{Z: 0.2, Roll: math.Pi, Pitch: -0.1, Yaw: math.Pi} },
		"distorted":                func(c *camera.Config) { c.Lens = &realLens },
		"measured at another size": func(c *camera.Config) { c.Lens = &doubled },
	} {
		config := plainCamera()
		change(&config)
		shoot, random := studio(t, config), rand.New(rand.NewPCG(3, 3))
		var worstPlace, worstAngle float64
		for range 20 {
			want := randomTag(random, config.Mount)
			found := findIn(t, sized(want.Size), shoot(want), config)
			if len(found) != 1 || found[0].ID != want.ID || !found[0].HasPose {
				t.Fatalf("%s: %+v gave %+v", name, want, found)
			}
			got := found[0]
			place := vector{got.Position.X - want.X, got.Position.Y - want.Y, got.Position.Z - want.Z}.Length()
			angle := angleFrom(got.Orientation, want.Roll, want.Pitch, want.Yaw)
			worstPlace, worstAngle = max(worstPlace, place), max(worstAngle, angle)
			steering := max(math.Abs(got.Distance-math.Hypot(want.X, want.Y)), math.Abs(math.Remainder(got.Bearing-math.Atan2(want.Y, want.X), 2*math.Pi)))
			heading := math.Abs(math.Remainder(got.Heading+math.Pi-want.Yaw, 2*math.Pi))
			if !(max(place, steering) < 0.003 && max(angle, heading) < min(0.03, got.AngleError)) {
				t.Errorf("%s: %+v gave %+v", name, want, got)
			}
		}
		t.Logf("%s: at worst %.1f mm and %.2f°", name, 1000*worstPlace, worstAngle*180/math.Pi)
	}
}

func TestTheLibraryReadsEveryTagThatTheSimulatorDraws(t *testing.T) {
	if want := apriltag.Families["tag36h11"].Count; simcam.TagIDs != want {
		t.Fatalf("the simulator has %d tags of %d", simcam.TagIDs, want)
	}
	shoot := studio(t, plainCamera())
	for first := 0; first < simcam.TagIDs; first += 100 {
		var sheet []simcam.Tag
		for i := range min(100, simcam.TagIDs-first) {
			sheet = append(sheet, simcam.Tag{ID: first + i, Size: 0.06, X: 1, Y: 0.08*float64(i%10) - 0.36, Z: 0.08*float64(i/10) - 0.36, Yaw: math.Pi})
		}
		found := findIn(t, sized(0.06), shoot(sheet...), plainCamera())
		if len(found) != len(sheet) {
			t.Fatalf("found %d of the %d tags from %d", len(found), len(sheet), first)
		}
		for _, tag := range found {
			want, c := sheet[tag.ID-first], tag.Corners
			upright := c[0].X < c[1].X-20 && c[0].Y > c[3].Y+20
			if !upright || math.Hypot(tag.Position.Y-want.Y, tag.Position.Z-want.Z) > 0.01 {
				t.Errorf("%+v gave %+v", want, tag)
			}
		}
	}
}

func TestATagShowsOnAWallButNotBehindOneOrFromItsBack(t *testing.T) {
	shoot := studio(t, plainCamera(), plane.Wall{From: 0.5 - 0.5i, To: 1.5 + 0.5i})
	for name, c := range map[string]struct {
		tag  simcam.Tag
		want int
	}{
		"on the wall":     {simcam.Tag{X: 1, Z: 0.1, Yaw: 0.75 * math.Pi}, 1},
		"behind it":       {simcam.Tag{X: 1.1, Z: 0.1, Yaw: 0.75 * math.Pi}, 0},
		"half behind it":  {simcam.Tag{X: 1.02, Z: 0.1, Yaw: math.Pi}, 0},
		"over its top":    {simcam.Tag{X: 2, Z: 0.75, Yaw: math.Pi}, 1},
		"turned away":     {simcam.Tag{X: 0.5, Z: 0.1}, 0},
		"behind the lens": {simcam.Tag{X: -0.5}, 0},
	} {
		c.tag.Size = 0.1
		if found := findIn(t, sized(0.1), shoot(c.tag), plainCamera()); len(found) != c.want {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

// The cells are those of tag 3 of each family, as libapriltag draws it.
func TestEachFamilyIsFoundAndPlaced(t *testing.T) {
	const cell, width, height = 12, 320, 240
	config := camera.Config{Lens: &camera.Lens{Width: width, Height: height, FX: 300, FY: 300, CX: 159.5, CY: 119.5}}
	for family, cells := range map[string]string{
		"tag36h11":         "######## #...##.# ####...# #.##...# #.#.##.# #..##.## ##..#### ########",
		"tag25h9":          "####### #....## #.#.#.# #.##.## ##...## ##..#.# #######",
		"tag16h5":          "###### ##.### ##.#.# #.#..# #.##.# ######",
		"tagStandard41h12": "..#.....# .#######. .#.....#. ##.###.#. .#...#.## ##.....#. ##.....## .######## ..#..###.",
	} {
		rows := strings.Fields(cells)
		frame := vision.Frame{Width: width, Height: height, Pixels: make([]byte, 3*width*height)}
		for i := range frame.Pixels {
			x, y := i/3%width-100, i/3/width-60
			if min(x, y) < 0 || max(x, y) >= cell*len(rows) || rows[y/cell][x/cell] == '.' {
				frame.Pixels[i] = 255
			}
		}
		for decimate := 1; decimate <= 2; decimate++ {
			found := findIn(t, &Config{Size: 0.1, Family: family, Decimate: decimate}, frame, config)
			want := 0.1 * 300 / float64(cell*apriltag.Families[family].Cells)
			if len(found) != 1 || found[0].ID != 3 || !(math.Abs(found[0].Position.X-want) < 0.001) {
				t.Errorf("%s, decimated by %d: got %+v, want it %g m ahead", family, decimate, found, want)
			}
		}
	}
}

func TestNoSizeOfFrameUpsetsTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, size := range [][2]int{{1, 1}, {3, 3}, {7, 500}, {500, 2}, {16, 16}, {17, 33}, {49, 47}, {129, 131}} {
		frame := vision.Frame{Width: size[0], Height: size[1], Pixels: make([]byte, 3*size[0]*size[1])}
		for i := range frame.Pixels {
			frame.Pixels[i] = byte(random.Uint32())
		}
		for decimate := 1; decimate <= 8; decimate++ {
			if found := findIn(t, &Config{Family: "tag36h11", Decimate: decimate}, frame, plainCamera()); len(found) > 0 {
				t.Errorf("noise of %v gave %+v", size, found)
			}
		}
	}
}

// The baseline is the library alone.
func BenchmarkFind(b *testing.B) {
	frame := studio(b, plainCamera())(simcam.Tag{Size: 0.1, X: 0.6, Yaw: 3})
	grey, _ := greyOf(frame)
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			_, _ = apriltag.Detect(grey, "tag36h11", 1)
		}
	})
	b.Run("with the pose", func(b *testing.B) {
		for b.Loop() {
			findIn(b, sized(0.1), frame, plainCamera())
		}
	})
}
