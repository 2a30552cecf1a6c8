version: 1
name: own

motors:
  base:
    protocol: pico
    port: /dev/ttyACM0
    joints:
      left: {id: 1, counts_per_turn: 2000}
      right: {id: 2, counts_per_turn: 2000, reverse: true}

sensors:
  front: {kind: beam, port: /dev/ttyUSB0, vital: true}
  low: {kind: sonar, bus: "1"}

drive: {left: left, right: right, wheel_radius: 0.035, track: 0.18, max_speed: 0.4}

systems:
  approach: {gap: 0.25}

inputs: [drive/teleop]
