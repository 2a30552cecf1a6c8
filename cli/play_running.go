package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/types/joint"
	"github.com/cognet-robot/cognet/types/safety"
)

const (
	// playPoll is how often a trajectory's progress is asked for.
	playPoll = 50 * time.Millisecond
	// playSettles is how long an arm is given to reach the last point.
	playSettles = 300 * time.Millisecond
	// playPatience is how long a trajectory may take to begin, and a cancellation to be heard.
	playPatience = 3 * time.Second
)

// armState is what a running robot says of its arm.
type armState struct {
	status   safety.Status
	progress joint.Progress
	joints   []string
	goals    []string // the joints that have a joint/goal
}

func lookAtArm(r remote) (arm armState, err error) {
	joints, err := ask[[]coordinator.Entity](r, http.MethodGet, "entities?has_all=joint/source", nil)
	if err != nil {
		return arm, err
	}
	if len(joints) == 0 {
		return arm, errors.New("the robot has no joint in position mode: if it is running limp for teaching, start it with its usual config")
	}
	for _, e := range joints {
		arm.joints = append(arm.joints, e.EntityID)
		if e.Components["joint/goal"] != nil {
			arm.goals = append(arm.goals, e.EntityID)
		}
	}
	arm.status, arm.progress, err = askProgress(r)
	return arm, err
}

func askProgress(r remote) (status safety.Status, progress joint.Progress, err error) {
	self, err := ask[coordinator.Entity](r, http.MethodGet, "entities/self", nil)
	if err != nil {
		return status, progress, err
	}
	if json.Unmarshal(self.Components["safety/status"], &status) != nil || json.Unmarshal(self.Components["joint/progress"], &progress) != nil {
		err = errors.New("the robot reports no safety/status or joint/progress: check that control/guard and control/joints are running")
	}
	return status, progress, err
}

// playing is one trajectory, from when it is sent until the robot is as it was found.
type playing struct {
	remote
	before armState
	joints []string

	turnedAutoOn bool
	mustCancel   bool // the robot may have our trajectory, and not another's in its place
}

var cancelTrajectory = coordinator.Mutation{EntityID: "self", RemoveComponents: []string{"joint/trajectory"}}

func (p *playing) run(trajectory []byte) (progress joint.Progress, err error) {
	ctx := p.command.Context()
	if err = p.send(trajectory); err == nil {
		progress, err = p.await(ctx)
	}
	if ctx.Err() != nil {
		err = &failure{code: "interrupted", err: errors.New("interrupted, so the trajectory was cancelled")}
	}
	if problem := p.finish(); problem != nil {
		return progress, fmt.Errorf("the trajectory could not be cancelled, so THE ARM MAY STILL BE MOVING: stop the robot: %w", problem)
	}
	return progress, err
}

// send hands back the goals of the trajectory's joints, which would outrank it, and sets it.
func (p *playing) send(trajectory []byte) error {
	// A robot that takes no trajectory refuses this too, before anything has been changed.
	if err := p.apply(cancelTrajectory); err != nil {
		return err
	}
	var mutations []coordinator.Mutation
	for _, key := range p.before.goals {
		if slices.Contains(p.joints, key) {
			mutations = append(mutations, coordinator.Mutation{EntityID: key, RemoveComponents: []string{"joint/goal"}})
		}
	}
	set := coordinator.Mutation{EntityID: "self", SetComponents: map[string]json.RawMessage{"joint/trajectory": trajectory}}
	if !p.before.status.Auto {
		set.SetComponents["safety/auto"], p.turnedAutoOn = json.RawMessage(`{"enabled":true}`), true
	}
	p.mustCancel = true
	return p.apply(append(mutations, set)...)
}

func (p *playing) await(ctx context.Context) (joint.Progress, error) {
	var sent uint64 // tells our trajectory from the one before, and the one after
	for began := time.Now(); ctx.Err() == nil; sleepUnlessDone(ctx, playPoll) {
		status, progress, err := askProgress(p.remote)
		if err != nil {
			return progress, err
		}
		if sent == 0 && progress.Sent != p.before.progress.Sent {
			sent = progress.Sent
		}
		switch {
		case sent != 0 && progress.Sent != sent:
			p.mustCancel = false
			return progress, errors.New("the trajectory was cancelled, or another took its place")
		case sent != 0 && progress.State == "done":
			sleepUnlessDone(ctx, playSettles)
			return progress, nil
		case sent != 0 && (progress.State == "interrupted" || progress.State == "refused"):
			return progress, &failure{code: progress.State, err: fmt.Errorf("%s at %.1f s of %.1f s: %s", progress.State, progress.Time, progress.Duration, printable(progress.Reason))}
		case (sent == 0 || progress.State == "waiting") && time.Since(began) > playPatience:
			return progress, fmt.Errorf("the trajectory did not begin, since safety/auto is off: %s", printable(status.AutoOff))
		}
	}
	return joint.Progress{}, ctx.Err()
}

// finish takes the trajectory away, and turns auto off if it was off.
func (p *playing) finish() error {
	var mutations []coordinator.Mutation
	if p.turnedAutoOn {
		mutations = append(mutations, coordinator.Mutation{EntityID: "self", RemoveComponents: []string{"safety/auto"}})
	}
	if p.mustCancel {
		mutations = append(mutations, cancelTrajectory)
	}
	if len(mutations) == 0 {
		return nil
	}
	return p.apply(mutations...)
}

// apply makes mutations. Ctrl-C does not cut it short, so a cancellation always comes after what it cancels.
func (p *playing) apply(mutations ...coordinator.Mutation) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(p.command.Context()), playPatience)
	defer cancel()
	body, err := json.Marshal(map[string]any{"mutations": mutations})
	if err != nil {
		return err
	}
	if body, err = p.Call(ctx, http.MethodPost, "coordinator/mutations", body); err != nil {
		return err
	}
	var reply coordinator.MutationResults
	if err := json.Unmarshal(body, &reply); err != nil {
		return err
	}
	for _, result := range reply.Results {
		if !result.Success {
			return &failure{code: "mutation_failed", err: errors.New(printable(result.Error))}
		}
	}
	return nil
}

func sleepUnlessDone(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
