package inventory

import (
	"slices"
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/drivers"
	"github.com/cognet-robot/cognet/drivers/motor"
	"github.com/cognet-robot/cognet/internal/catalog"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

func problemsOf(first, second drivers.Claim) (problems []string) {
	Inventory{
		{Section: catalog.Motors, Key: "a", Claims: []drivers.Claim{first}},
		{Section: catalog.Sensors, Key: "b", Claims: []drivers.Claim{second}},
	}.Check(func(key, problem string) { problems = append(problems, key+": "+problem) })
	return problems
}

func TestTwoDevicesCannotHaveOnePlaceHoweverItIsSpelt(t *testing.T) {
	at := func(bus drivers.BusKind, name string, address uint16) drivers.Claim {
		return drivers.Claim{Bus: bus, Name: name, Address: address, Key: "place"}
	}
	for _, c := range []struct {
		first, second drivers.Claim
		shared        string // empty if they do not clash
	}{
		{at(drivers.OnI2C, "1", 0x40), at(drivers.OnI2C, "/dev/i2c-1", 0x40), "0x40 on /dev/i2c-1"},
		{at(drivers.OnI2C, "1", 0x40), at(drivers.OnI2C, "1", 0x41), ""},
		{at(drivers.OnI2C, "1", 0x40), at(drivers.OnI2C, "7", 0x40), ""},
		{at(drivers.OnI2C, "1", 0), at(drivers.OnI2C, "1", 0), ""},
		{at(drivers.OnSerial, "/dev/ttyUSB0", 1), at(drivers.OnSerial, "/dev//ttyUSB0", 2), "/dev/ttyUSB0"},
		{at(drivers.OnPin, "17", 0), at(drivers.OnPin, "gpio17", 0), "GPIO17"},
		{at(drivers.OnPWM, "0", 0), at(drivers.OnPWM, "pwmchip0", 0), "channel 0 of pwmchip0"},
		{at(drivers.OnPWM, "0", 0), at(drivers.OnPWM, "0", 1), ""},
		{at(drivers.OnCAN, "can0", 0), at(drivers.OnCAN, "can0", 0), "node 0 on can0"},
		{at(drivers.OnCAN, "can0", 0), at(drivers.OnCAN, "can1", 0), ""},
		{at(drivers.OnVideo, "0", 0), at(drivers.OnVideo, "/dev/video0", 0), "/dev/video0"},
	} {
		got := problemsOf(c.first, c.second)
		if c.shared == "" && got != nil || c.shared != "" && (len(got) != 1 || !strings.HasPrefix(got[0], "sensors.b.place: motors.a uses "+c.shared+" too: ")) {
			t.Errorf("%+v and %+v: got %q", c.first, c.second, got)
		}
	}
}

func TestAPWMChannelThatNoBoardHasIsRefused(t *testing.T) {
	for _, c := range []struct {
		chip    string
		channel uint16
		want    string // empty if it may exist
	}{
		{"header", 3, ""},
		{"header", 4, "motors.a.pwm: header has no PWM channel 4"},
		{"header", 13, "give the channel, not the pin's number"},
		{"32e0000.pwm", 0, ""},
		{"32e0000.pwm", 32, "its channel 0 is pin 32"},
		{"pwmchip2", 13, ""},
	} {
		got := strings.Join(problemsOf(drivers.Claim{Bus: drivers.OnPWM, Name: c.chip, Address: c.channel, Key: "pwm"}, drivers.Claim{}), "\n")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("channel %d of %s: got %q", c.channel, c.chip, got)
		}
	}
}

func TestABusIsLoadedAtTheLowestSpeedThatIsStated(t *testing.T) {
	on := func(address uint16, baud int, load float64) drivers.Claim {
		return drivers.Claim{Bus: drivers.OnI2C, Name: "1", Address: address, Baud: baud, Load: load}
	}
	for _, c := range []struct {
		first, second drivers.Claim
		blamed, sum   string
	}{
		{on(8, 0, 0.4), on(9, 0, 0.39), "", ""},
		{on(8, 0, 0.4), on(9, 0, 0.5), "sensors.b", "90% of 100000 Hz"},
		{on(8, 0, 0.9), on(9, 0, 0.1), "motors.a", "100% of 100000 Hz"},
		{on(8, 400_000, 0.4), on(9, 0, 0.5), "", ""},
		{on(8, 400_000, 0.4), on(9, 100_000, 0), "motors.a", "160% of 100000 Hz"},
	} {
		got := problemsOf(c.first, c.second)
		if c.blamed == "" && got != nil || c.blamed != "" && (len(got) != 1 || !strings.HasPrefix(got[0], c.blamed+": ") || !strings.Contains(got[0], c.sum)) {
			t.Errorf("%+v and %+v: got %q", c.first, c.second, got)
		}
	}
}

func kindWith[Settings any](name string) drivers.Kind {
	return drivers.Sensor(name, func(Settings, drivers.Env, *drivers.Mailbox[int]) drivers.Device { return nil })
}

func TestAKindsOwnVitalSettingStaysItsOwn(t *testing.T) {
	type ownVital struct{ Vital bool }
	parts := catalog.With(catalog.Own{Sensors: []drivers.Kind{kindWith[struct{}]("plain"), kindWith[ownVital]("own"), kindWith[map[string]any]("free")}})
	root, _ := yamlfile.Parse("", []byte(`{marked: {kind: plain, vital: true}, unmarked: {kind: plain, vital: false}, listed: {kind: own},
  own: {kind: own, vital: true}, free: {kind: free, vital: true}, unknown: {kind: other, vital: true}}`))
	sensors := map[string]*yamlfile.Node{}
	for i, key := range root.Keys {
		sensors[key] = root.Values[i]
	}
	v := Take(Sections{Sensors: sensors, Vital: []string{"listed"}}, parts)
	if got := v.Vital().Keys(); !slices.Equal(got, []string{"listed", "marked"}) {
		t.Errorf("vital are %q", got)
	}
	if settings, problems := v.Device("own").Settings(); problems != nil || !settings.(*ownVital).Vital {
		t.Errorf("the kind was given %+v: %v", settings, problems)
	}
}

// pinDriver has a pin for each of its two ids.
type pinDriver struct{ motor.Driver }

func (pinDriver) Spec() motor.Spec { return motor.Spec{Name: "pins", IDs: [2]int{0, 1}} }

func (pinDriver) Claims(c motor.Config) (claims []drivers.Claim) {
	for _, j := range c.Joints {
		claims = append(claims, drivers.Claim{Bus: drivers.OnPin, Name: []string{"5", "6"}[j.ID]})
	}
	return claims
}

func TestADriverIsNotAskedToClaimAnIDThatItLacks(t *testing.T) {
	section := motor.Config{Protocol: "pins", Joints: map[string]motor.Joint{"left": {ID: 1}, "right": {ID: 2}}}
	v := Take(Sections{Motors: map[string]motor.Config{"base": section}}, catalog.With(catalog.Own{MotorDrivers: []motor.Driver{pinDriver{}}}))
	if d := v.Device("base"); len(d.Claims) != 1 || len(d.Joints) != 2 || len(section.Joints) != 2 {
		t.Errorf("got %+v", d)
	}
}

func TestAMistakeInASensorsSettingsIsPlacedUnderItsKey(t *testing.T) {
	node, _ := yamlfile.Parse("robot.yaml", []byte("{kind: ld19, port: p, prot: x}"))
	_, problems := Take(Sections{Sensors: map[string]*yamlfile.Node{"eye": node}}, catalog.Stock()).Device("eye").Settings()
	if len(problems) != 1 || problems[0].Key != "sensors.eye.prot" {
		t.Fatalf("got %+v", problems)
	}
}
