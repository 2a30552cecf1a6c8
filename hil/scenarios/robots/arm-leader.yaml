# The stock arm with a leader for its elbow, and a policy that outranks the leader while it sends.
extends: ../../../configs/arm.yaml
motors:
  servos:
    joints:
      elbow_flex: {follows: lead_elbow}
  leader:
    protocol: feetech
    port: /dev/ttyACM1
    joints:
      lead_elbow: {id: 3, mode: passive}
joints:
  sources: [joint/auto, leader]
inputs: [joint/goal, joint/auto, joint/trajectory]
