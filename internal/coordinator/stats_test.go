package coordinator_test

import (
	"strings"
	"testing"

	"github.com/cognet-robot/cognet/internal/coordinator"
)

// brokenRules has a rule that divides by zero for as long as the note on the entity box counts zero, and one that drives.
const brokenRules = `behaviors={variables: {pace: 0.1}, rules: {
	share: {on: tick, do: [{let: {part: '1 / ("box".note.count ?? 0)'}}]},
	creep: {on: tick, do: [{set: {drive.auto: {linear: pace}}}]}}}`

func TestAFailingRuleIsInTheStatisticsAndTheMetrics(t *testing.T) {
	r := newRover(t, brokenRules)
	stats := func() coordinator.Stats { return ask[coordinator.Stats](r, "GET systems/behavior%2Frules/stats", "") }
	r.waitTicks(3)
	if s := stats(); s.ErrorCount == 0 || s.ErrorCount != s.ExecutionCount || !s.Failing || s.LastError != "rules.share.do[0]: division by zero" {
		t.Errorf("got %+v", s)
	}
	const series = `cognet_system_failures_total{robot="rover",system="behavior/rules"} `
	if _, text := r.send("GET /metrics", ""); !strings.Contains(text, series) || strings.Contains(text, series+"0\n") {
		t.Errorf("the metrics have no failure of the rules:\n%s", text)
	}
	r.set("box", `"note": {"count": 1}`)
	r.until("the rule succeeds", func() bool { return !stats().Failing })
}

func TestTheLongestRunIncludesOneThatHeldTheTick(t *testing.T) {
	r := newRover(t)
	r.waitTicks(20) // the first runs are all timed
	r.hang()()
	r.until("the longest run is about the second that it hung for", func() bool {
		return r.robot.Status().Hung == "" && ask[coordinator.Stats](r, "GET systems/control%2Fguard/stats", "").MaxExecutionTimeMS > 900
	})
}
