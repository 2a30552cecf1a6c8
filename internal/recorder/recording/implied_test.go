package recording

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/recorder/mcap"
)

type Level struct {
	Height float64
	Note   string
	Marks  []int32
}

// scripted writes whatever a test tells it to.
type scripted struct {
	write  func(tick uint64, levels engine.Writes[Level]) error
	Levels engine.Writes[Level]
}

func (scripted) Schedule() engine.Schedule { return engine.Schedule{On: []string{engine.Clock}} }
func (s scripted) Run(t engine.Tick) error { return s.write(t.Number(), s.Levels) }

// recordScript records the same ticks once for each header, in journals of ten.
func recordScript(t testing.TB, ticks int, write func(uint64, engine.Writes[Level]) error, headers ...Header) [][]byte {
	t.Helper()
	world, err := engine.New(engine.Options{}, scripted{write: write})
	if err != nil {
		t.Fatal(err)
	}
	var journal engine.Journal
	outs, writers := make([]bytes.Buffer, len(headers)), make([]*Writer, len(headers))
	for i, header := range headers {
		writers[i] = NewWriter(&outs[i], header, time.Unix(1e9, 0), 0)
		writers[i].Snapshot(world.Snapshot(), nil)
	}
	world.SwapJournal(&journal)
	for tick := 1; tick <= ticks; tick++ {
		world.Step(time.Duration(tick) * 10 * time.Millisecond)
		if tick%10 == 0 || tick == ticks {
			for _, w := range writers {
				w.Journal(&journal, func() bool { return false })
			}
			journal.Reset()
		}
	}
	files := make([][]byte, len(headers))
	for i, w := range writers {
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		files[i] = outs[i].Bytes()
	}
	return files
}

// messagesOn lists what another tool finds on the topics that end in a name, as "tick value".
func messagesOn(file []byte, name string) (list []string) {
	r := mcap.NewReader(bytes.NewReader(file), int64(len(file)))
	for m, err := r.Next(); err == nil; m, err = r.Next() {
		if strings.HasSuffix(m.Channel.Topic, name) {
			list = append(list, fmt.Sprintf("%d %s", m.Sequence, m.Data))
		}
	}
	return list
}

func TestImpliedWritesAreReadAsIfEachHadAMessage(t *testing.T) {
	values := []Level{
		{}, {Height: math.Copysign(0, -1)}, {Height: math.NaN()}, {Height: 1, Note: "\xff\""}, {Marks: []int32{0}},
		{Note: strings.Repeat("\x00", maxRepeated/2)},              // too long as JSON alone
		{Marks: make([]int32, 2000)}, {Marks: make([]int32, 2001)}, // digests
		{Note: strings.Repeat("x", maxHeldBytes)},
	}
	random, current := rand.New(rand.NewPCG(1, 2)), map[engine.Entity]Level{}
	write := func(tick uint64, levels engine.Writes[Level]) error {
		count := random.IntN(6)
		if tick == 150 {
			count, current = 2*maxOrder, map[engine.Entity]Level{}
		}
		for range count {
			entity := []engine.Entity{"a", "b", "\xff"}[random.IntN(3)]
			switch {
			case tick == 150:
			case random.IntN(20) == 0:
				current[entity] = values[random.IntN(len(values))]
			case random.IntN(50) == 0:
				levels.Remove(entity)
			}
			levels.Set(entity, current[entity])
		}
		if tick%97 == 0 {
			return fmt.Errorf("tick %d fails", tick)
		}
		return nil
	}
	files := recordScript(t, 600, write, Header{}, Header{EveryWrite: true})
	got, err := events(files[0])
	want, wantErr := events(files[1])
	if err != nil || wantErr != nil || len(want) < 2*maxOrder || !slices.Equal(got, want) {
		t.Errorf("read %d events (%v), which are not the %d that were written (%v)", len(got), err, len(want), wantErr)
	}
	if thin, every := len(messagesOn(files[0], "/level")), len(messagesOn(files[1], "/level")); thin > every-1000 {
		t.Errorf("%d of %d writes have a message", thin, every)
	}
}

func TestATopicShowsEveryChangeAsAStep(t *testing.T) {
	write := func(tick uint64, levels engine.Writes[Level]) error {
		levels.Set("a", Level{Height: float64(min(tick/150, 1) + min(tick/155, 1))})
		return nil
	}
	name := engine.ComponentOf(Level{}).Name
	files := recordScript(t, 210, write, Header{}, Header{Full: []string{name}}, Header{EveryWrite: true})
	var got []string
	for _, m := range messagesOn(files[0], name) {
		tick, value, _ := strings.Cut(m, " ")
		members, _ := Members([]byte(value))
		got = append(got, tick+":"+string(members[0].Value))
	}
	if want := []string{"1:0", "100:0", "150:0", "150:1", "155:2", "200:2"}; !reflect.DeepEqual(got, want) {
		t.Errorf("the topic has %v, want %v", got, want)
	}
	for _, file := range files[1:] {
		if count := len(messagesOn(file, name)); count != 210 {
			t.Errorf("asked for every write, the topic has %d of 210", count)
		}
	}
}

func TestAnOrderThatCannotBeFollowedIsDamage(t *testing.T) {
	const start = "header {}\nsnapshot {}\n"
	for want, lines := range map[string]string{
		"(1) that follows from nothing":   `tick {"tick":1,"order":[1]}`,
		"(-1) that follows from nothing":  `tick {"tick":1,"order":[-1],"values":["{}"]}`,
		"that tick lacks some of its mes": `tick {"tick":1,"order":[0,0]}`,
		"the tick before it lacks some":   `tick {"tick":1,"order":[0,0]}` + "\n" + `tick {"tick":2}`,
		"more than 4096 entries":          `tick {"tick":1,"order":[0` + strings.Repeat(",0", maxOrder) + `]}`,
		"it is longer than":               `tick {"tick":1}` + strings.Repeat(" ", maxTickMessage),
	} {
		if _, err := events(forge(start + lines)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
