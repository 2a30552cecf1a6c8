package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cognet-robot/cognet/bridge/internal/link"
	"github.com/cognet-robot/cognet/engine"
	"github.com/cognet-robot/cognet/internal/logic/input"
)

const (
	maxWaitingBytes = 32 << 20 // of imported messages, between two ticks
	// unknownAge is the age given to a retained message with no _time, so that it does not look fresh.
	unknownAge = 24 * time.Hour
)

// importer writes other machines' messages into the world, and whether each of
// those machines can be heard.
type importer struct {
	robot    Robot
	prefix   string
	commands *commands // whose rules apply to imports that move the robot
	trouble  *trouble
	routes   []route
	queue    *input.Queue
	waiting  atomic.Int64 // bytes

	mu        sync.Mutex
	connected bool
	sources   map[string]*source // by a robot's name, or the entity of a topic
	entities  int                // of all sources
	up        map[string]bool    // by status topic
}

func newImporter(robot Robot, plan *Plan, commands *commands, trouble *trouble) *importer {
	im := &importer{
		robot: robot, prefix: robot.topicPrefix(), commands: commands, trouble: trouble,
		routes: slices.Clone(plan.routes), sources: map[string]*source{}, up: map[string]bool{},
		// A value that waited is still written: its age shows it.
		queue: input.New(input.Options{Writer: Writer, Now: robot.Now, Beside: robot.Inputs, MaxWait: math.MaxInt64}),
	}
	for i, r := range im.routes {
		im.routes[i].isSource = im.queue.Moves(r.component.Name)
		if name := r.Robot + r.Entity; name != "*" && !strings.Contains(r.Topic, "+") {
			if s := im.source(r, name); s != nil {
				s.named = true
			}
		}
	}
	im.updateAllLinks(false)
	return im
}

func (r route) statusFilter() string {
	if r.Robot != "" {
		return root + strings.Replace(r.Robot, "*", "+", 1) + "/status"
	}
	return r.Status
}

func (im *importer) filters() []string {
	var filters []string
	for _, r := range im.routes {
		filters = append(filters, r.filter, r.statusFilter())
	}
	return slices.DeleteFunc(filters, func(f string) bool { return f == "" })
}

// match returns the levels that the + wildcards of a filter stand for.
func match(filter, topic string) (wild []string, ok bool) {
	for {
		want, moreWanted, wants := strings.Cut(filter, "/")
		got, more, has := strings.Cut(topic, "/")
		if wants != has || want != got && want != "+" {
			return nil, false
		}
		if want == "+" {
			wild = append(wild, got)
		}
		if !wants {
			return wild, true
		}
		filter, topic = moreWanted, more
	}
}

func (im *importer) receive(m link.Message) {
	var written []string // two routes may lead to one component
	for _, r := range im.routes {
		if r.Robot == "*" && strings.HasPrefix(m.Topic, im.prefix) {
			continue
		}
		if wild, ok := match(r.filter, m.Topic); ok && !slices.Contains(written, r.Entity+" "+r.component.Name) {
			written = append(written, r.Entity+" "+r.component.Name)
			if err := im.take(r, wild, m); err != nil {
				im.trouble.note(fmt.Errorf("cannot import %.200q: %w", m.Topic, err))
			}
		}
		if _, ok := match(r.statusFilter(), m.Topic); ok {
			im.takeStatus(r, m)
		}
	}
}

// names returns the source and the entity of a message.
func (r route) names(topic string, wild []string) (source string, e engine.Entity) {
	if r.Robot == "" {
		source = strings.Join(append([]string{r.Entity}, wild...), ".")
		return source, engine.Entity(source)
	}
	source = strings.Split(topic, "/")[1]
	if theirs := wild[len(wild)-1]; theirs != string(engine.Self) {
		return source, engine.Entity(source + "." + theirs)
	}
	return source, engine.Entity(source)
}

func (im *importer) take(r route, wild []string, m link.Message) error {
	name, e := r.names(m.Topic, wild)
	if name == "" || len(e) > 128 {
		return fmt.Errorf("its entity's name must be 1 to 128 bytes long, not %d", len(e))
	}
	value, doubt, err := r.decode(m.Payload)
	if err != nil {
		return err
	}
	row := engine.Row{Component: r.component.Name, Value: value}
	im.mu.Lock()
	defer im.mu.Unlock()
	s := im.source(r, name)
	entity := im.entity(s, e)
	if entity == nil && value == nil {
		return nil
	} else if entity == nil {
		return fmt.Errorf("%d entities are imported, which is the limit: remove some with empty messages", maxImported)
	}
	defer im.updateLinks(name, s)
	if im.queue.IsCommand(row) {
		if err := im.checkCommand(entity, row, m); err != nil {
			return err
		}
	}
	age := im.ageOf(m)
	mutation := engine.Mutation{Entity: e, Rows: []engine.Row{row}, Time: im.robot.Now() - age, Origin: "mqtt " + m.Topic}
	if err := im.put(mutation, m); err != nil {
		return err
	}
	if doubt != nil {
		im.trouble.note(fmt.Errorf("imported only a part of %.200q: %w", m.Topic, doubt))
	}
	entity.components[row.Component] = true
	if value == nil {
		delete(entity.components, row.Component)
		delete(entity.commanded, row.Component)
	}
	if sent := time.Now().Add(-age); sent.After(s.heard) {
		s.heard = sent
	}
	return nil
}

// longestResend is how far a command's _time may step back and still be taken for
// an old one sent again. Beyond it, the sender's clock has been set.
const longestResend = time.Minute

var errResent = errors.New("its _time shows it to be an earlier command sent again, which is not obeyed twice")

// checkCommand applies the rules for commands to an import that moves the robot.
// It also refuses a value that the sender has repeated on reconnecting.
func (im *importer) checkCommand(entity *imported, row engine.Row, m link.Message) error {
	this, newest := stampedCommand{timeIn(m.Payload), row.Value}, entity.commanded[row.Component]
	if this.at.IsZero() {
		return im.commands.whyNotObeyed(m)
	}
	older := newest.at.Sub(this.at)
	if older > 0 && older < longestResend || older == 0 && reflect.DeepEqual(this.value, newest.value) {
		return cmp.Or(im.commands.whyNotObeyed(m), errResent)
	}
	entity.commanded[row.Component] = this
	return im.commands.whyNotObeyed(m)
}

func (im *importer) put(mutation engine.Mutation, m link.Message) error {
	size := int64(len(m.Payload))
	if im.waiting.Add(size) > maxWaitingBytes {
		im.waiting.Add(-size)
		return input.ErrFull
	}
	topic := m.Topic
	err := im.queue.Put(mutation, im.commands.sourceOf(m), func(r input.Result) {
		im.waiting.Add(-size)
		if im.queue.IsCommand(mutation.Rows[0]) {
			im.commands.refuse(topic, r.Err)
		}
	})
	if err != nil {
		im.waiting.Add(-size)
	}
	return err
}

// ageOf trusts the sender's clock only for a retained message, whose time of
// arrival says nothing about its age.
func (im *importer) ageOf(m link.Message) time.Duration {
	if !m.Retained {
		return m.Age
	}
	if age := im.robot.Wall().Sub(timeIn(m.Payload)); age > -time.Second {
		return min(max(age, 0), unknownAge)
	}
	return unknownAge
}

// timeIn returns a message's _time, which is zero if it has none.
func timeIn(payload []byte) time.Time {
	var stamped struct {
		Time time.Time `json:"_time"`
	}
	_ = json.Unmarshal(payload, &stamped) // a bare value has no time
	return stamped.Time
}
