# yaml-language-server: $schema=robot.schema.json
# An SO-101 arm: six Feetech STS3215 servos on one USB bus adapter.
#
#   cognet run configs/arm.yaml --sim
#   mosquitto_pub -t cognet/arm/elbow_flex/joint/goal/set -m '{"position": 0.5}'
#
# To teach it a motion and play that back, see arm-teach.yaml.
#
# New servos all have id 1: give each its own with "cognet motor set-id". The
# arm holds its position when cognet stops; "cognet motor release" frees it.
version: 1
name: arm
tick: 10ms

motors:
  servos:
    protocol: feetech
    port: /dev/ttyACM0    # a path under /dev/serial/by-id/ survives a replug
    baud: 1000000
    joints:
      # Angles are in radians, with zero in the middle of a servo's turn. These
      # limits are a little inside those of the arm's published model, and hold
      # only if each horn was fitted with its joint in mid-range. Measure your
      # own with "cognet calibrate joints" before the first move: of a limit here
      # and a measured one, the narrower is used.
      shoulder_pan: {id: 1, min: -1.9, max: 1.9, max_speed: 1.5}
      shoulder_lift: {id: 2, min: -1.7, max: 1.7, max_speed: 1.5}
      elbow_flex: {id: 3, min: -1.6, max: 1.6, max_speed: 1.5}
      wrist_flex: {id: 4, min: -1.6, max: 1.6, max_speed: 2}
      wrist_roll: {id: 5, min: -2.7, max: 2.7, max_speed: 2}
      # Half torque, so that gripping does not overload the servo.
      gripper: {id: 6, min: -0.15, max: 1.7, max_speed: 2, max_torque: 0.5}

  # To copy a hand-moved leader arm, list its servos as passive, give each joint
  # above a key such as "follows: lead_pan", and enable safety/auto.
  # leader:
  #   protocol: feetech
  #   port: /dev/ttyACM1
  #   joints:
  #     lead_pan: {id: 1, mode: passive}

inputs: [joint/goal, joint/trajectory]

mqtt:
  broker: embedded
  listen: "127.0.0.1:1883"

api:
  listen: "127.0.0.1:8080"

state_dir: ./state
