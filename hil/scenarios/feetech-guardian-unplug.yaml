version: 1
name: The guardian keeps trying, so wheels stop once a loose cable is back
config: robots/feetech.yaml
steps:
  - {hold: drive/teleop, to: {linear: 0.15}}
  - eventually: truth.linear == 0.15 +- 5%
  - {fault: unplug, on: base, for: 1s}
  - robot: kill
  - always: truth.joints.left.driven == true
    for: 900ms
  - eventually: [truth.joints.left.driven == false, truth.joints.right.driven == false]
    within: 500ms
