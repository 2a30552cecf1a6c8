package pca9685

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/hil/emulate"
	"github.com/cognet-robot/cognet/hil/physics"
)

const ms = time.Millisecond

// bench is a chip with a clock, on which a transaction takes a millisecond.
type bench struct {
	*Chip
	t     *testing.T
	clock time.Duration
}

func newBench(t *testing.T) *bench { return &bench{Chip: newChip(), t: t} }

// do takes transactions such as "0020", or "00 r 20" for a read that must give that.
func (b *bench) do(transactions ...string) {
	b.t.Helper()
	for _, text := range transactions {
		written, expected, _ := strings.Cut(text, " r ")
		w, _ := hex.DecodeString(written)
		want, _ := hex.DecodeString(expected)
		got := make([]byte, len(want))
		if err := b.Tx(b.clock, w, got); err != nil || !bytes.Equal(got, want) {
			b.t.Fatalf("%s gave %x, %v", text, got, err)
		}
		b.pass(ms)
	}
}

func (b *bench) pass(d time.Duration) {
	for end := b.clock + d; b.clock < end; {
		b.clock += ms
		b.Advance(b.clock)
	}
}

func (b *bench) wire(s settings, id int) *physics.Shaft {
	shaft := physics.NewShaft(0)
	b.loads = append(b.loads, s.loadFor(emulate.Motor{ID: id, Shaft: shaft}))
	return shaft
}

func TestTheMakersBytesGiveTheirOutputsAndMoveTheirMotors(t *testing.T) {
	var file struct {
		Vectors []struct {
			Name, Source string
			Transactions []string
			After        map[string]struct {
				Prescale  int
				HighTicks map[int]int `json:"high_ticks"`
			}
		}
	}
	data, err := os.ReadFile("../../../../drivers/motor/pca9685/testdata/vectors.json")
	if err != nil || json.Unmarshal(data, &file) != nil || len(file.Vectors) == 0 {
		t.Fatal("the vectors cannot be read:", err)
	}
	// What the maker's call asked for, as a duty or as a share of the steering's travel to the left.
	type motion struct {
		board, address string
		id             int
		want           float64
	}
	motions := map[string][]motion{
		"jetbot_forward":             {{"jetbot", "60", 1, 0.5}, {"jetbot", "60", 2, 0.5}, {"waveshare-jetbot", "60", 1, 0.5}, {"waveshare-jetbot", "60", 2, 0.5}},
		"jetbot_spin_left":           {{"jetbot", "60", 1, -0.3}, {"jetbot", "60", 2, 1}, {"waveshare-jetbot", "60", 1, -0.3}, {"waveshare-jetbot", "60", 2, 1}},
		"jetbot_stop":                {{"jetbot", "60", 1, 0}, {"jetbot", "60", 2, 0}},
		"motorkit_m1_forward":        {{"motor-hat", "60", 1, 0.5}},
		"motorkit_m1_zero":           {{"motor-hat", "60", 1, 0}},
		"motorkit_m4_forward":        {{"motor-hat", "60", 2, 0.25}, {"motor-hat", "60", 3, 0.25}, {"motor-hat", "60", 4, 0.25}},
		"waveshare_jetracer_forward": {{"waveshare-racer-motors", "60", 1, 0.4}},
		"waveshare_jetracer_reverse": {{"waveshare-racer-motors", "60", 1, -0.4}},
		"jetracer_forward":           {{"jetracer", "40", 1, 0.5}, {"jetracer", "40", 0, -1}},
		"jetracer_neutral":           {{"jetracer", "40", 1, 0}},
		"donkey_reverse":             {{"donkeycar", "40", 0, -0.5}, {"donkeycar", "40", 1, 1}},
	}
	chips := map[string]*bench{}
	for _, v := range file.Vectors {
		for _, text := range v.Transactions {
			address, rest, _ := strings.Cut(text, " w ")
			if chips[v.Source+address] == nil {
				chips[v.Source+address] = newBench(t)
			}
			chips[v.Source+address].do(rest)
		}
		for address, after := range v.After {
			chip := chips[v.Source+address]
			for channel := range 16 {
				if chip.High(channel) != after.HighTicks[channel] || chip.Prescale() != after.Prescale {
					t.Errorf("%s: channel %d of %s is high for %d at prescale %d, want %+v", v.Name, channel, address, chip.High(channel), chip.Prescale(), after)
				}
			}
		}
		for _, m := range motions[v.Name] {
			chip, s := chips[v.Source+m.address], settings{Board: m.board}
			if _, steers := boards[m.board].servos[m.id]; steers {
				s.Servos = map[int]servo{m.id: {Angle: 1}}
			}
			shaft := chip.wire(s, m.id)
			if e, is := chip.loads[len(chip.loads)-1].(*esc); is {
				e.armed = true
			}
			chip.pass(ms)
			if d := shaft.State().Drive; math.Abs(d.Duty+d.Position-m.want) > 0.01 {
				t.Errorf("%s: %+v is driven by %+v", v.Name, m, d)
			}
		}
		delete(motions, v.Name)
	}
	if len(motions) > 0 {
		t.Error("no vectors for", motions)
	}
}

func TestTheChipsTraps(t *testing.T) {
	const halfOn = "0600000008" // channel 0
	for name, c := range map[string]struct {
		transactions []string
		high         int
	}{
		"it works":                           {[]string{"0020", halfOn, "06 r 00000008"}, 2048},
		"asleep, it takes writes in silence": {[]string{"0030", halfOn, "06 r 00000008"}, 0},
		"a burst lands in one register":      {[]string{"0000", halfOn, "06 r 0808", "09 r 10"}, 0},
		"4096 as the fall is off":            {[]string{"0020", "0600000010"}, 0},
		"off wins over on":                   {[]string{"0020", "0600100010"}, 0},
		"inverted, off is full on":           {[]string{"0020", "0114", "fd10", "fd r 00"}, 4096},
		"awake, it keeps its prescale":       {[]string{"0020", "fe79", "fe r 1e"}, 0},
		"waking alone resumes nothing":       {[]string{"0020", halfOn, "0030", "0020", "00 r a0"}, 0},
		"a write to another channel resumes": {[]string{"0020", halfOn, "0030", "0020", "0a00"}, 2048},
		"an external clock is for ever":      {[]string{"0030", "0070", "0020", halfOn, "00 r 60"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			if b.do(c.transactions...); b.High(0) != c.high {
				t.Errorf("high for %d, want %d", b.High(0), c.high)
			}
			b.Reset(b.clock)
			b.do("00 r 11", "fe r 1e", "09 r 10")
		})
	}
}

func TestTheESCsTraps(t *testing.T) {
	const neutral, forward, reverse, none = "0600007201", "060000b301", "0600002701", "fd10"
	b := newBench(t)
	shaft := b.wire(settings{Board: "donkeycar", ESCs: map[int]esc{0: {HasBrake: true}}}, 0)
	b.do("fe65", "0020")
	for _, step := range []struct {
		what, send string
		lasts      time.Duration
		duty       float64
	}{
		{"too short a neutral", neutral, 500 * ms, 0},
		{"does not arm it", forward, 2000 * ms, 0},
		{"a long one", neutral, 1000 * ms, 0},
		{"does", forward, 100 * ms, 0.5},
		{"the first reverse brakes", reverse, 1000 * ms, 0},
		{"after neutral", neutral, 100 * ms, 0},
		{"the second reverses", reverse, 100 * ms, -0.5},
		{"a short pulse is full reverse", "0600006400", 100 * ms, -1},
		{"without pulses it drives on", none, 400 * ms, -1},
		{"for a while", none, 200 * ms, 0},
		{"and must be armed again", forward, 100 * ms, 0},
	} {
		b.do(step.send)
		if b.pass(step.lasts); math.Abs(shaft.State().Drive.Duty-step.duty) > 0.01 {
			t.Fatalf("%s: %+v", step.what, shaft.State().Drive)
		}
	}
}
