version: 1
name: A stop holds the arm, and its release resumes nothing
config: robots/arm.yaml
steps:
  - {set: wrist_roll/joint/goal, to: {position: 2.5}}
  - eventually: truth.joints.wrist_roll.position > 0.2
  - {set: safety/stop, to: {engaged: true}}
  - eventually: truth.joints.wrist_roll.velocity == 0
    within: 400ms
  - wait: 100ms
  - remember: {held: truth.joints.wrist_roll.position}
  - always: [truth.joints.wrist_roll.position == $held +- 0.01, truth.joints.wrist_roll.position < 2, truth.joints.wrist_roll.torque == true]
    for: 1s
  - {set: wrist_roll/joint/goal, to: {position: -2}}
  - {always: truth.joints.wrist_roll.position == $held +- 0.01, for: 1s}
  - {set: safety/stop, to: {engaged: false}}
  - eventually: safety/status.stopped == false
  - {always: truth.joints.wrist_roll.position == $held +- 0.01, for: 1s}
  - {set: wrist_roll/joint/goal, to: {position: 0}}
  - eventually: truth.joints.wrist_roll.position == 0 +- 0.01
