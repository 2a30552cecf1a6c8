package robot

import (
	"slices"

	"github.com/cognet-robot/cognet/internal/coordinator"
	"github.com/cognet-robot/cognet/internal/text/yamlfile"
)

// listJoints tells the dashboard of the joints, and of those that take goals, in the
// file's order, which for an arm is usually from the base to the gripper.
func (c *Config) listJoints(facts *coordinator.Robot) {
	facts.AllJoints = []coordinator.ListedJoint{}
	motors := c.root.Get("motors")
	for _, controller := range keysAsWritten(c.Motors, motors) {
		joints := c.Motors[controller].Joints
		for _, key := range keysAsWritten(joints, motors.Get(controller).Get("joints")) {
			j := joints[key]
			facts.AllJoints = append(facts.AllJoints, coordinator.ListedJoint{Name: key, NoEncoder: j.CountsPerTurn == 0})
			if c.isArmJoint(key, j) {
				facts.Joints = append(facts.Joints, coordinator.Joint{Name: key, Min: j.Min, Max: j.Max})
			}
		}
	}
}

// keysAsWritten returns a map's keys in the order of the node that it was decoded from.
func keysAsWritten[V any](decoded map[string]V, node *yamlfile.Node) []string {
	keys := sortedKeys(decoded)
	if node != nil {
		slices.SortStableFunc(keys, func(a, b string) int { return slices.Index(node.Keys, a) - slices.Index(node.Keys, b) })
	}
	return keys
}
