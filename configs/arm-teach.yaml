# yaml-language-server: $schema=robot.schema.json
# The arm with its torque off, so that a motion can be taught by hand.
# SUPPORT THE ARM BEFORE YOU START THIS: it goes limp.
#
#   cognet run configs/arm-teach.yaml        move the arm, then press Ctrl-C
#   cognet run configs/arm.yaml
#   cognet play --auto state/recordings/FILE.mcap
extends: arm.yaml

motors:
  servos:
    joints:
      shoulder_pan: {mode: passive}
      shoulder_lift: {mode: passive}
      elbow_flex: {mode: passive}
      wrist_flex: {mode: passive}
      wrist_roll: {mode: passive}
      gripper: {mode: passive}

inputs: []
