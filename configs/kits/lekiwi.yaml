# yaml-language-server: $schema=../robot.schema.json
# LeKiwi: an SO-101 arm on three omni wheels. All nine Feetech STS3215 servos
# share one USB bus adapter, with the ids that LeRobot gives them.
#
#   cognet run lekiwi.yaml --sim
#   mosquitto_pub -t cognet/lekiwi/self/drive/teleop/set -m '{"lateral": 0.1, "duration": 1}'
#   mosquitto_pub -t cognet/lekiwi/elbow_flex/joint/goal/set -m '{"position": 0.5}'
#
# New servos all have id 1: give each its own with "cognet motor set-id". A stop
# halts the wheels and holds the arm where it is; "cognet motor release" frees it.
version: 1
name: lekiwi
tick: 10ms

motors:
  base:
    protocol: feetech
    port: /dev/ttyACM0    # a path under /dev/serial/by-id/ survives a replug
    baud: 1000000
    # These servos have no watchdog. If cognet dies, its guardian stops the wheels.
    # If the USB cable is pulled or the computer crashes, they keep turning.
    allow_no_watchdog: true
    joints:
      # Radians, with zero in the middle of a servo's turn. These limits are a little
      # inside the arm's published model, and hold if each horn was fitted in mid-range.
      shoulder_pan: {id: 1, min: -1.9, max: 1.9, max_speed: 1.5}    # MEASURE: all six ranges, with "cognet calibrate joints"
      shoulder_lift: {id: 2, min: -1.7, max: 1.7, max_speed: 1.5}
      elbow_flex: {id: 3, min: -1.6, max: 1.6, max_speed: 1.5}
      wrist_flex: {id: 4, min: -1.6, max: 1.6, max_speed: 2}
      wrist_roll: {id: 5, min: -2.7, max: 2.7, max_speed: 2}
      # Half torque, so that gripping does not overload the servo.
      gripper: {id: 6, min: -0.15, max: 1.7, max_speed: 2, max_torque: 0.5}

      # 4.602 rad/s is LeRobot's limit of 3000 steps a second. It allows 0.27 m/s
      # ahead and 0.23 m/s sideways.
      left_wheel: {id: 7, mode: velocity, max_speed: 4.602}
      back_wheel: {id: 8, mode: velocity, max_speed: 4.602}
      right_wheel: {id: 9, mode: velocity, max_speed: 4.602}

drive:
  kind: omni
  wheels: [left_wheel, back_wheel, right_wheel]
  angles: [1.0472, 3.1416, 5.236]    # 60°, 180° and 300°, anticlockwise from straight ahead
  wheel_radius: 0.05    # MEASURE: LeRobot's figure; drive 1 m by body/pose, and multiply by the metres really driven
  base_radius: 0.125    # MEASURE: LeRobot's figure; from the centre of the base to where a wheel touches the floor
  max_speed: 0.3        # m/s
  max_turn: 1.57        # rad/s
  max_accel: 0.35       # m/s², within the servos' own ramp, so that the wheels stay in step
  timeout: 300ms

# The servos measure their supply. This is for the 12 V kit; on 5 V it would stop the robot as flat.
battery: {chemistry: li-ion, cells: 3}    # MEASURE: read both from the pack's label; remove this line for the 5 V kit or a mains supply

inputs: [drive/teleop, joint/goal, joint/trajectory]

mqtt:
  broker: embedded
  listen: "127.0.0.1:1883"

api:
  listen: "127.0.0.1:8080"

state_dir: ./state
