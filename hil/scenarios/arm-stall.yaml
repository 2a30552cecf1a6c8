version: 1
name: A jammed joint is reported, and a stop still holds the others
config: robots/arm.yaml
steps:
  - {fault: stall, on: gripper}
  - {set: gripper/joint/goal, to: {position: 1}}
  - eventually: servos/device/health.error contains gripper
  - {set: wrist_roll/joint/goal, to: {position: 2.5}}
  - eventually: truth.joints.wrist_roll.position > 0.2
  - {set: safety/stop, to: {engaged: true}}
  - eventually: truth.joints.wrist_roll.velocity == 0
    within: 400ms
  - wait: 100ms
  - remember: {held: truth.joints.wrist_roll.position}
  - always: [truth.joints.wrist_roll.position == $held +- 0.01, truth.joints.wrist_roll.position < 2, truth.joints.wrist_roll.torque == true]
    for: 1s
  - heal: stall
  - {always: truth.joints.gripper.position == 0 +- 0.01, for: 1s}
