package robot_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/robot"
	"github.com/cognet-robot/cognet/types/drive"
	ranging "github.com/cognet-robot/cognet/types/range"
)

const ourLidar = "sensors.top={kind: ld19, port: /dev/ttyUSB0}"

type sounder struct{ Out engine.Writes[Depth] }

func (sounder) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }

func (s sounder) Run(engine.Tick) error {
	s.Out.Set("mine", Depth{7})
	return nil
}

// ownNames is a program whose system and component have these names.
func ownNames(system, component string) robot.Extensions {
	return robot.Extensions{
		Systems:    []engine.System{engine.Named(system, sounder{})},
		Components: []engine.Component{{Name: component, Type: reflect.TypeFor[Depth]()}},
	}
}

// writeFile returns the path of a file in a new folder, and that folder.
func writeFile(t *testing.T, name, text string) (file, dir string) {
	dir = t.TempDir()
	file = filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return file, dir
}

func scanInPython(t *testing.T) string {
	_, dir := writeFile(t, "range/own.components.py", "class Scan:\n    Metres: float\n")
	return "types=" + dir
}

func TestAUsersNamesWinOverTheLidarsAndItsRunsReplay(t *testing.T) {
	const (
		readsOwn = `behaviors={variables: {deep: 0.0}, rules: {look: {on: tick, do: [set: {deep: "'mine'.scan.Metres ?? 0"}]}}}`
		byKey    = `behaviors={variables: {deep: 0.0}, rules: {look: {on: tick, do: [set: {deep: "range.scan.Metres ?? 0"}]}}}`
		imported = "mqtt.import=[{topic: phone, entity: mine, component: range/scan, fields: {Metres: number}}]"
	)
	ownKind := func(name string) robot.Extensions {
		return robot.Extensions{Sensors: []drivers.Kind{repeating(name, Depth{7})}, Components: ownNames("", "sonar/scan").Components}
	}
	for name, c := range map[string]struct {
		own          robot.Extensions
		set          []string
		theirs, ours string // the names of the components
	}{
		"a system and a component":   {ownNames("lidar/sense", "range/scan"), []string{readsOwn}, "range/scan", "range/stock-scan"},
		"short names":                {ownNames("mine/avoid", "mine/scan"), []string{readsOwn}, "mine/scan", "range/scan"},
		"avoid's names, without it":  {ownNames("control/avoid", "avoid/wanted"), nil, "avoid/wanted", "range/scan"},
		"a kind, and a key":          {ownKind("lidar"), []string{"sensors.range.kind=lidar", byKey}, "sonar/scan", "range/scan"},
		"a kind with a lidar's name": {ownKind("ld06"), []string{"sensors.mine.kind=ld06", readsOwn}, "sonar/scan", "range/scan"},
		"a type in Python":           {robot.Extensions{}, []string{scanInPython(t), "world.mine.scan={Metres: 7}", readsOwn}, "range/scan", "range/stock-scan"},
		"an import":                  {robot.Extensions{}, []string{imported, readsOwn}, "range/scan", "range/stock-scan"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, set := range [][]string{c.set, append([]string{ourLidar}, c.set...)} {
				file, world := pushAhead(t, c.own, set...)
				if theirs, err := world.Table(c.theirs); err != nil || theirs.Component().Type.NumField() != 1 {
					t.Errorf("%s is not theirs: %v", c.theirs, err)
				}
				if len(set) > len(c.set) {
					if ours, err := world.Table(c.ours); err != nil || ours.Len() != 1 || ours.Component().Type != reflect.TypeFor[ranging.Scan]() {
						t.Errorf("%s does not hold our scan: %v", c.ours, err)
					}
				}
				wantReplayed(t, file, robot.ReplayOptions{Extensions: c.own})
				wantReplayed(t, file, robot.ReplayOptions{})
			}
		})
	}
}

func TestOurLidarGivesWayToAWorker(t *testing.T) {
	file, _ := writeFile(t, "lidar/sense.system.py", "from cognet import system\nfrom components import drive\n\n@system(writes=[drive.Auto])\ndef run(tick): pass\n")
	if _, err := loadRover(robot.Extensions{}, ourLidar, avoiding, "workers.remote=["+file+"]"); err != nil {
		t.Error(err)
	}
}

func TestAShadowedAvoidOrVitalSensorIsRefused(t *testing.T) {
	keepsVital := drivers.Sensor("ld19", func(struct{ Vital bool }, drivers.Env, *drivers.Mailbox[ranging.Scan]) drivers.Device { return nil })
	for name, c := range map[string]struct {
		own  robot.Extensions
		set  []string
		want string
	}{
		"the kind":          {kinds(repeating("ld19", Depth{})), []string{"sensors.top.kind=ld19", avoiding}, "avoid would not see what it sees"},
		"the system":        {ownNames("control/avoid", "mine/depth"), []string{ourLidar, avoiding}, "a system of its own named control/avoid"},
		"the scan":          {ownNames("mine/sounder", "range/scan"), []string{ourLidar, avoiding}, "a component of its own named range/scan"},
		"the distance":      {ownNames("mine/sounder", "range/distance"), []string{ourLidar, avoiding}, "two components are named range/distance"},
		"a type in Python":  {robot.Extensions{}, []string{scanInPython(t), ourLidar, avoiding}, "a component of its own named range/scan"},
		"a vital kind":      {kinds(repeating("ld19", Depth{})), []string{"sensors.top={kind: ld19, vital: true}"}, "hides cognet's and does not write range/scan"},
		"its vital setting": {kinds(keepsVital), []string{"sensors.top={kind: ld19, vital: true}"}, "losing the sensor would not stop the robot"},
	} {
		if _, err := loadRover(c.own, c.set...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestAUsersNamesWinOverTheLaterStockOnesAndItsRunsReplay(t *testing.T) {
	const readsOwn = `behaviors={variables: {deep: 0.0}, rules: {look: {on: tick, do: [set: {deep: "'mine'.source.Metres ?? 0"}]}}}`
	_, types := writeFile(t, "drive/own.components.py", "class Source:\n    Metres: float\n")
	for name, c := range map[string]struct {
		own robot.Extensions
		set []string
	}{
		"in Go":     {ownNames("mine/sounder", "drive/source"), nil},
		"in Python": {robot.Extensions{}, []string{"types=" + types, "world.mine.source={Metres: 7}"}},
	} {
		t.Run(name, func(t *testing.T) {
			file, world := pushAhead(t, c.own, append(c.set, readsOwn)...)
			if theirs, err := world.Table("drive/source"); err != nil || theirs.Component().Type.Field(0).Name != "Metres" {
				t.Errorf("drive/source is not theirs: %v", err)
			}
			if ours, _ := engine.Get[drive.Source](world, engine.Self); ours.Name != "drive/teleop" {
				t.Errorf("ours is %+v", ours)
			}
			wantReplayed(t, file, robot.ReplayOptions{Extensions: c.own}, "control/drive", "behavior/rules")
			wantReplayed(t, file, robot.ReplayOptions{}, "control/drive", "behavior/rules")
		})
	}
}

func TestAUsersShortNameWinsOnARobotWithoutWheels(t *testing.T) {
	for _, short := range []string{"source", "progress"} {
		readsOwn := `behaviors={variables: {deep: 0.0}, rules: {look: {on: tick, do: [set: {deep: "'mine'.` + short + `.Metres ?? 0"}]}}}`
		_, types := writeFile(t, "drive/own.components.py", "class Source:\n    Metres: float\nclass Progress:\n    Metres: float\n")
		for name, c := range map[string]struct {
			own robot.Extensions
			set []string
		}{
			"in Go":     {ownNames("mine/sounder", "drive/"+short), nil},
			"in Python": {robot.Extensions{}, []string{"types=" + types, "world.mine." + short + "={Metres: 7}"}},
			"an import": {robot.Extensions{}, []string{"mqtt.import=[{topic: phone, entity: mine, component: drive/" + short + ", fields: {Metres: number}}]"}},
		} {
			t.Run(short+" "+name, func(t *testing.T) {
				file, world := pushAhead(t, c.own, append(c.set, "drive=null", readsOwn)...)
				if theirs, err := world.Table(short); err != nil || theirs.Component().Name != "drive/"+short {
					t.Errorf("%s is not theirs: %v", short, err)
				}
				wantReplayed(t, file, robot.ReplayOptions{Extensions: c.own}, "behavior/rules")
				wantReplayed(t, file, robot.ReplayOptions{}, "behavior/rules")
			})
		}
	}
}
