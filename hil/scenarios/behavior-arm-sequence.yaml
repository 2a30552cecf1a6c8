version: 1
name: The arm picks and places in order, and holds still after a stop
config: ../../configs/arm-sequence.yaml
steps:
  - {always: truth.joints.gripper.position == 0 +- 0.01, for: 500ms}
  - {set: safety/auto, to: {enabled: true}}
  - eventually: &open_at_pick
      - truth.joints.shoulder_pan.position == 0.6 +- 0.02
      - truth.joints.shoulder_lift.position == 0.4 +- 0.02
      - truth.joints.elbow_flex.position == -0.3 +- 0.02
      - truth.joints.gripper.position == 0.8 +- 0.02
    within: 2s
  - {eventually: [truth.joints.shoulder_pan.position == 0.6 +- 0.02, truth.joints.gripper.position == 0 +- 0.02], within: 2s}
  - {eventually: [truth.joints.shoulder_lift.position == 0 +- 0.02, truth.joints.gripper.position == 0 +- 0.02], within: 2s}
  - {eventually: [truth.joints.shoulder_pan.position == -0.6 +- 0.02, truth.joints.gripper.position == 0 +- 0.02], within: 2s}
  - {eventually: [truth.joints.shoulder_pan.position == -0.6 +- 0.02, truth.joints.gripper.position == 0.8 +- 0.02], within: 2s}
  - {eventually: "var:step/behavior/variable.int == 7", within: 3s}
  - {always: truth.joints.shoulder_pan.position == 0 +- 0.02, for: 1s}

  - {set: safety/auto, to: {enabled: false}}
  - wait: 100ms
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: truth.joints.shoulder_pan.position > 0.2, within: 2s}
  - {set: safety/stop, to: {engaged: true}}
  - wait: 300ms
  - {set: safety/stop, to: {engaged: false}}
  - {always: truth.joints.shoulder_pan.position == 0.4 +- 0.05, for: 1s}
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: *open_at_pick, within: 2s}
