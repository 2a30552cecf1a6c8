# yaml-language-server: $schema=robot.schema.json
# A two-wheeled rover whose motors and encoders are wired to an Arduino that
# runs the ros_arduino_bridge sketch. It needs no IMU and no camera.
#
#   cognet run configs/arduino.yaml --sim
#
# If cognet is killed or the cable is pulled, the sketch drives on for 2 s.
# Lower its AUTO_STOP_INTERVAL to 300 before you flash it.
version: 1
name: arduino
tick: 10ms

motors:
  base:
    protocol: arduino
    port: /dev/ttyUSB0    # ttyACM0 for a genuine Uno; opening it resets the board, which takes 2 s
    baud: 57600
    rate: 30              # the rate of the sketch's own speed loop
    # If you flashed other gains than these, give them here, for the stall watch goes by them.
    # settings: {gains: {kp: 20, kd: 12, ki: 0, ko: 50}}
    joints:
      # The sketch calls channel 1 left and channel 2 right. For motors without
      # encoders, give both "mode: duty" in place of counts_per_turn.
      left: {id: 1, counts_per_turn: 3436}
      right: {id: 2, counts_per_turn: 3436}

drive:
  left: left
  right: right
  wheel_radius: 0.033     # m
  track: 0.3              # m, between the wheels
  max_speed: 0.4          # m/s
  timeout: 300ms

inputs: [drive/teleop]

mqtt:
  broker: embedded
  listen: "127.0.0.1:1883"

api:
  listen: "127.0.0.1:8080"

state_dir: ./state
