# The stock rover without its IMU and camera, which cannot be emulated from another process.
version: 1
name: rover
tick: 10ms
motors:
  base:
    protocol: roboclaw
    port: /dev/ttyACM0
    baud: 115200
    joints:
      left: {id: 1, counts_per_turn: 1440}
      right: {id: 2, counts_per_turn: 1440, reverse: true}
drive: {left: left, right: right, wheel_radius: 0.035, track: 0.18, max_speed: 0.8, timeout: 300ms}
inputs: [drive/teleop]
mqtt: {broker: embedded, listen: "127.0.0.1:0"}
api: {listen: "127.0.0.1:0"}
