version: 1
name: A joint that is stopped at speed brakes to rest, and does not swing back
config: robots/arm.yaml
with: {motors.servos.joints.wrist_roll.max_speed: 4}
invariants: true
steps:
  - {set: wrist_roll/joint/goal, to: {position: -2.5}}
  - eventually: truth.joints.wrist_roll.position == -2.5 +- 0.01
    within: 3s
  - {set: wrist_roll/joint/goal, to: {position: 2.7}}
  - eventually: truth.joints.wrist_roll.position > 0
  - {set: safety/stop, to: {engaged: true}}
  - always: [truth.joints.wrist_roll.velocity >= 0, truth.joints.wrist_roll.position < 1.3]
    for: 1s
  - expect: [truth.joints.wrist_roll.velocity == 0, truth.joints.wrist_roll.position > 1]
