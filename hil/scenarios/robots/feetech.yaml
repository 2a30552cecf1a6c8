# Two Feetech wheels and an arm joint on one port. None has a watchdog, so they have a guardian.
version: 1
name: feetech
motors:
  base:
    protocol: feetech
    port: /dev/ttyACM0
    allow_no_watchdog: true
    joints:
      left: {id: 1, mode: velocity}
      right: {id: 2, mode: velocity, reverse: true}
      elbow: {id: 3, min: -2.5, max: 2.5, max_speed: 0.5}
drive: {left: left, right: right, wheel_radius: 0.05, track: 0.2, max_speed: 0.2, max_turn: 1.5}
battery: {chemistry: lipo, cells: 3}
inputs: [drive/teleop, joint/goal]
