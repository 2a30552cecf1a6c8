package input_test

import (
	"errors"
	"testing"
	"time"

	"github.com/cognet-robot/cognet/internal/logic/input"
)

const ms = time.Millisecond

var (
	stop    = request("self", "stop", `{"engaged":true}`)
	release = request("self", "stop", `{"engaged":false}`)
	autoOff = request("self", "safety/auto", `{"enabled":false}`)
	autoOn  = request("self", "safety/auto", `{"enabled":true}`)
	teleop  = request("self", "teleop", `{"linear":1}`)
)

// arrive applies a request at a time, and returns why it was refused.
func (r *rig) arrive(at time.Duration, request input.Request, from input.Source) error {
	r.now, request.Source = at, from
	result := r.send(request)
	r.tick()
	return result.Err
}

func TestACommandMustBeKnownToFollowTheLatestStop(t *testing.T) {
	const stopped = 10 * time.Second
	direct := func(sent time.Duration) input.Source { return input.Source{Route: "b", Sent: sent} }
	relayed := func(route string, sent time.Duration) input.Source {
		return input.Source{Route: route, Sent: sent, Relayed: true}
	}
	for name, c := range map[string]struct {
		halt, command input.Request
		after         time.Duration
		from          input.Source
		want          error
	}{
		"an older release":               {stop, release, time.Hour, direct(stopped - ms), input.ErrBeforeStop},
		"an older motion":                {stop, teleop, ms, direct(stopped - ms), input.ErrBeforeStop},
		"an older handing back":          {stop, input.Request{Entity: "elbow", Remove: []string{"goal"}}, ms, direct(stopped - ms), input.ErrBeforeStop},
		"a newer release":                {stop, release, ms, direct(stopped + ms), nil},
		"behind the stop on its route":   {stop, release, ms, relayed("a", 0), nil},
		"relayed soon after":             {stop, release, input.RelayDelay - ms, relayed("b", stopped+ms), input.ErrBeforeStop},
		"relayed later":                  {stop, release, input.RelayDelay, relayed("b", stopped+ms), nil},
		"relayed over a slow link":       {stop, release, time.Hour, relayed("b", stopped-ms), input.ErrBeforeStop},
		"an older auto on":               {autoOff, autoOn, ms, direct(stopped - ms), input.ErrBeforeStop},
		"a person's motion, and no stop": {autoOff, teleop, ms, direct(stopped - ms), nil},
		"an older stop":                  {stop, stop, ms, direct(0), nil},
		"a slow command":                 {autoOff, teleop, ms, input.Source{Late: true}, input.ErrLate},
		"a slow stop":                    {autoOff, stop, ms, input.Source{Late: true}, nil},
	} {
		r := newRig(t)
		if err := r.arrive(stopped, c.halt, input.Source{Route: "a"}); err != nil {
			t.Fatal(err)
		}
		if err := r.arrive(stopped+c.after, c.command, c.from); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestAStopOnItsOwnRouteDoesNotVouchForARelease(t *testing.T) {
	r, slow := newRig(t), input.Source{Route: "slow", Sent: ms}
	_, _ = r.arrive(time.Second, stop, input.Source{}), r.arrive(2*time.Second, stop, slow)
	if err := r.arrive(2*time.Second, release, slow); !errors.Is(err, input.ErrBeforeStop) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAHaltOutlastsAFreeze(t *testing.T) {
	r := newRig(t)
	r.SetLimits(time.Hour, 150*ms)
	r.now = time.Second
	r.tick()
	during := input.Source{Sent: 1100 * ms, Arrived: 1100 * ms}
	for i, c := range []struct {
		request input.Request
		from    input.Source
		want    error
	}{
		{release, during, input.ErrFrozen}, {teleop, during, input.ErrFrozen}, {autoOn, during, input.ErrFrozen},
		{teleop, input.Source{Arrived: 1201 * ms}, nil}, {autoOff, during, nil}, {stop, during, nil},
	} {
		if err := r.arrive(1200*ms+time.Duration(i)*ms, c.request, c.from); !errors.Is(err, c.want) {
			t.Errorf("%d: got %v, want %v", i, err, c.want)
		}
	}
}

func TestAFreezeBetweenTwoQueuesOfOneRoundIsNoticed(t *testing.T) {
	r := newRig(t)
	r.SetLimits(time.Hour, 150*ms)
	imports := input.New(input.Options{Beside: r.Queue, Now: func() time.Duration { return r.now }})
	r.now = time.Second
	r.Apply(r.world)
	r.now += 200 * ms
	imports.Apply(r.world)
	if err := r.arrive(r.now+ms, release, input.Source{Sent: 1100 * ms, Arrived: 1100 * ms}); !errors.Is(err, input.ErrFrozen) {
		t.Errorf("got %v", err)
	}
}
