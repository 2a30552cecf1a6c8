package scenario

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cognet-robot/cognet/hil/internal/expect"
	"github.com/cognet-robot/cognet/internal/text/suggest"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// How long a step waits when it does not say.
const (
	defaultEventually = 5 * time.Second
	defaultWait       = time.Minute
)

// verbs holds the keys that may stand beside each verb.
var verbs = map[Verb][]string{
	Set: {"to", "for"}, Hold: {"to"}, Release: nil,
	Inject: {"on", "for", "rate", "by", "roll", "voltage", "position"}, Heal: {"on"},
	Wait: {"within"}, Expect: nil, Eventually: {"within"}, Always: {"for"}, Never: {"for"},
	Remember: nil, Robot: nil, Exec: {"within"}, Tune: nil,
}

const verbList = "set, hold, release, tune, fault, heal, wait, expect, eventually, always, never, remember, robot or exec"

type stepParser struct {
	node     *yamlfile.Node
	step     Step
	problems yamlfile.Problems
}

func (p *stepParser) fail(n *yamlfile.Node, format string, args ...any) {
	p.problems.Add(n.Problem(format, args...))
}

// decode reads a key, if the step has it, and reports whether it did.
func (p *stepParser) decode(key string, into any) bool {
	n := p.node.Get(key)
	if n == nil {
		return false
	}
	problems := yamlfile.Decode(n, into)
	p.problems = append(p.problems, problems...)
	return len(problems) == 0
}

func (p *stepParser) duration(key string) (d time.Duration) {
	if p.decode(key, &d) && (d < time.Millisecond || d > 24*time.Hour) {
		p.fail(p.node.Get(key), "give a time from 1ms to 24h")
	}
	return d
}

func parseStep(n *yamlfile.Node) (Step, yamlfile.Problems) {
	p := stepParser{node: n, step: Step{Line: n.Line}}
	if p.findVerb() {
		p.checkKeys()
		p.step.For, p.step.Within = p.duration("for"), p.duration("within")
		p.parseSubject(n.Get(string(p.step.Verb)))
	}
	return p.step, p.problems
}

func (p *stepParser) findVerb() bool {
	for _, key := range p.node.Keys {
		if _, isVerb := verbs[Verb(key)]; !isVerb {
			continue
		}
		if p.step.Verb != "" {
			p.fail(p.node.Get(key), "a step does one thing, and this one has %q already: put a dash before %q", p.step.Verb, key)
			return false
		}
		p.step.Verb = Verb(key)
	}
	if p.step.Verb == "" {
		hint := ""
		for _, key := range p.node.Keys {
			hint = cmp.Or(hint, suggest.Hint(key, strings.Split(strings.Replace(verbList, " or", ",", 1), ", ")))
		}
		p.fail(p.node, "a step needs one of the keys %s%s", verbList, hint)
	}
	return p.step.Verb != ""
}

func (p *stepParser) checkKeys() {
	allowed := verbs[p.step.Verb]
	for i, key := range p.node.Keys {
		if key != string(p.step.Verb) && !slices.Contains(allowed, key) {
			p.fail(p.node.Values[i], "%q takes %s beside it%s", p.step.Verb, cmp.Or(strings.Join(allowed, ", "), "no key"), suggest.Hint(key, allowed))
		}
	}
}

func (p *stepParser) parseSubject(n *yamlfile.Node) {
	s, key := &p.step, string(p.step.Verb)
	if len(n.Elements()) == 0 || n.Kind == yamlfile.Map && len(n.Keys) == 0 {
		p.fail(n, "the value is missing: give one, or remove the step")
		return
	}
	switch s.Verb {
	case Set, Hold:
		if n.Kind != yamlfile.Scalar {
			p.fail(n, "name the input here and give its fields under \"to\", as in {%s: drive/teleop, to: {linear: 0.2}}", key)
		} else if p.decode(key, &s.Subject) {
			p.parseValue()
		}
	case Release:
		p.decode(key, &s.Subject)
	case Inject, Heal:
		if p.decode(key, &s.Subject) {
			p.parseFault(n)
		}
	case Wait:
		if n.Kind != yamlfile.Scalar || strings.Contains(n.Text, "/") || strings.HasPrefix(n.Text, expect.Truth) || strings.ContainsAny(n.Text, "<=>") {
			s.Within = cmp.Or(s.Within, defaultWait)
			p.parseConditions(n)
			break
		}
		s.For = p.duration(key)
		if s.Within > 0 {
			p.fail(n, "\"within\" goes with a condition, not with a time: remove it")
		}
	case Eventually:
		s.Within = cmp.Or(s.Within, defaultEventually)
		p.parseConditions(n)
	case Expect, Always, Never:
		p.parseConditions(n)
	case Tune:
		p.parseTune(n)
	case Remember:
		p.parseMemos(n)
	case Robot:
		if p.decode(key, &s.Subject) && !slices.Contains([]string{"stop", "kill", "start"}, s.Subject) {
			p.fail(n, "%q is not one of stop, kill, start", s.Subject)
		}
	case Exec:
		s.Within = cmp.Or(s.Within, defaultWait)
		if p.decode(key, &s.Command) && n.Kind == yamlfile.Scalar {
			s.Command = []string{"sh", "-c", n.Text}
		}
	}
}

func (p *stepParser) parseValue() {
	to := p.node.Get("to")
	if to == nil || to.Kind != yamlfile.Map {
		p.fail(p.node.Find("to"), "give the input's fields under \"to\", such as {linear: 0.2}")
		return
	}
	text, err := json.Marshal(to.Any())
	if err != nil {
		p.fail(to, "%v", err)
	}
	p.step.JSON = string(text)
}

func (p *stepParser) parseConditions(n *yamlfile.Node) {
	for _, item := range n.Elements() {
		if item.Kind != yamlfile.Scalar {
			p.fail(item, "expected a condition, such as \"body/pose.x > 1\": quote one that holds a colon or a comma")
			continue
		}
		c, err := expect.Parse(item.Text)
		if err != nil {
			p.fail(item, "%v", err)
		}
		p.step.Conditions = append(p.step.Conditions, c)
	}
}

func (p *stepParser) parseMemos(n *yamlfile.Node) {
	if n.Kind != yamlfile.Map {
		p.fail(n, "give names and values, such as {before: truth.pose.x}")
	}
	for i, name := range n.Keys {
		path, err := expect.ParsePath(n.Values[i].Text)
		if err != nil {
			p.fail(n.Values[i], "%v", err)
		}
		p.step.Memos = append(p.step.Memos, Memo{name, path})
	}
}

func (p *stepParser) parseFault(n *yamlfile.Node) {
	s := &p.step
	p.decode("on", &s.On)
	f, known := FindFault(s.Subject)
	switch {
	case s.Verb == Heal && s.Subject == All:
		f = Fault{Name: All}
	case !known:
		p.fail(n, "%q is not one of %s%s", s.Subject, faultNames(), suggest.Hint(s.Subject, strings.Split(faultNames(), ", ")))
		return
	}
	if f.On == "" && s.On != "" {
		p.fail(n, "%s is about the whole robot: remove \"on\"", f.Name)
	} else if f.On != "" && s.On == "" && s.Verb == Inject {
		p.fail(n, "say what it strikes: add \"on\" with the name of %s", f.On)
	}
	if s.Verb == Inject {
		p.parseAmount(f)
	}
}

func (p *stepParser) parseAmount(f Fault) {
	s := &p.step
	s.Amount = f.Default
	for _, key := range []string{"rate", "by", "roll", "voltage", "position"} {
		switch n := p.node.Get(key); {
		case n == nil:
		case key != f.Setting:
			p.fail(n, "%s takes %s", f.Name, cmp.Or(f.Setting, "no setting"))
		case key == "by":
			s.Amount = p.duration(key).Seconds()
			if s.Amount > f.Max {
				p.fail(n, "give %s at most", delayOf(f.Max))
			}
		case p.decode(key, &s.Amount) && (s.Amount < f.Min || s.Amount > f.Max):
			p.fail(n, "give a number from %g to %g", f.Min, f.Max)
		}
	}
}
