# An SO-101 that copies a leader arm. Like the ROS nodes beside it, it records
# nothing and has no broker. The API is there to turn safety/auto on.
version: 1
name: arm
tick: 10ms

motors:
  follower:
    protocol: feetech
    port: ${FOLLOWER_PORT}
    joints:
      shoulder_pan: {id: 1, min: -1.9, max: 1.9, max_speed: 1.5, follows: lead_pan}
      shoulder_lift: {id: 2, min: -1.7, max: 1.7, max_speed: 1.5, follows: lead_lift}
      elbow_flex: {id: 3, min: -1.6, max: 1.6, max_speed: 1.5, follows: lead_elbow}
      wrist_flex: {id: 4, min: -1.6, max: 1.6, max_speed: 2, follows: lead_flex}
      wrist_roll: {id: 5, min: -2.7, max: 2.7, max_speed: 2, follows: lead_roll}
      gripper: {id: 6, min: -0.15, max: 1.7, max_speed: 2, max_torque: 0.5, follows: lead_gripper}
  leader:
    protocol: feetech
    port: ${LEADER_PORT}
    joints:
      lead_pan: {id: 1, mode: passive}
      lead_lift: {id: 2, mode: passive}
      lead_elbow: {id: 3, mode: passive}
      lead_flex: {id: 4, mode: passive}
      lead_roll: {id: 5, mode: passive}
      lead_gripper: {id: 6, mode: passive}

record: {enabled: false}
mqtt: {broker: "off"}
api: {listen: "127.0.0.1:0"}
