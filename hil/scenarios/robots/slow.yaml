# Two wheels without encoders that cannot reach the drive's max_speed: one for its
# own max_speed, and the other for its max_torque.
version: 1
name: slow
motors:
  base:
    protocol: roboclaw
    port: /dev/ttyACM0
    joints:
      left: {id: 1, mode: duty, full_speed: 30, max_speed: 4}
      right: {id: 2, mode: duty, full_speed: 24, max_torque: 0.25, reverse: true}
drive: {left: left, right: right, wheel_radius: 0.05, track: 0.2, max_speed: 1, max_accel: 0.5}
inputs: [drive/teleop]
