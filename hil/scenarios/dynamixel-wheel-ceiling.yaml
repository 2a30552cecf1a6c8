version: 1
name: The velocity limit stored in a servo slows the whole curve
config: robots/feetech.yaml
with: {motors.base.protocol: dynamixel, drive.max_speed: 2, drive.max_turn: 10}
invariants: true
steps:
  - {hold: drive/teleop, to: {linear: 1.5, angular: 5}}
  - wait: 1s
  - expect: [truth.joints.right.velocity == 7.91 +- 1%, truth.joints.left.velocity == 3.96 +- 1%]
