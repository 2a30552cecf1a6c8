version: 1
name: The arm holds when control/joints panics, and its goal is gone afterwards
config: robots/arm.yaml
steps:
  - {set: wrist_roll/joint/goal, to: {position: 2.5}}
  - eventually: truth.joints.wrist_roll.position > 0.2
  - {fault: panic, on: control/joints}
  - eventually: truth.joints.wrist_roll.velocity == 0
    within: 400ms
  - wait: 100ms
  - remember: {held: truth.joints.wrist_roll.position}
  - always: [truth.joints.wrist_roll.position == $held +- 0.01, truth.joints.wrist_roll.position < 2, truth.joints.wrist_roll.torque == true]
    for: 1s
  - heal: panic
  - {always: truth.joints.wrist_roll.position == $held +- 0.01, for: 1s}
  - {set: wrist_roll/joint/goal, to: {position: 0}}
  - eventually: truth.joints.wrist_roll.position == 0 +- 0.01
