version: 1
name: The motor driver holds the arm when the tick hangs
config: robots/arm.yaml
steps:
  - {set: wrist_roll/joint/goal, to: {position: 2.5}}
  - eventually: truth.joints.wrist_roll.position > 0.2
  - {fault: hang, on: control/guard}
  - eventually: truth.joints.wrist_roll.velocity == 0
    within: 600ms
  - wait: 100ms
  - remember: {held: truth.joints.wrist_roll.position}
  - always: [truth.joints.wrist_roll.position == $held +- 0.01, truth.joints.wrist_roll.position < 2, truth.joints.wrist_roll.torque == true]
    for: 1s
  - heal: hang
  - {always: truth.joints.wrist_roll.position == $held +- 0.01, for: 1s}
  - {set: wrist_roll/joint/goal, to: {position: 0}}
  - eventually: truth.joints.wrist_roll.position == 0 +- 0.01
