version: 1
name: car
motors:
  base:
    protocol: roboclaw
    port: /dev/ttyACM0
    joints:
      left: {id: 1, counts_per_turn: 1440}
      right: {id: 2, counts_per_turn: 1440, reverse: true}
  front:
    protocol: feetech
    port: /dev/ttyACM1
    joints:
      steering: {id: 1, min: -0.5, max: 0.5, max_speed: 4}
drive: {kind: car, left: left, right: right, wheel_radius: 0.035, track: 0.18}
inputs: [drive/teleop, joint/goal]
