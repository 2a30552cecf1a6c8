version: 1
name: When cognet is killed, the guardian stops wheels that have no watchdog, and the arm beside them holds
config: robots/feetech.yaml
steps:
  - {hold: drive/teleop, to: {linear: 0.15}}
  - {set: elbow/joint/goal, to: {position: 2}}
  - eventually: [truth.linear == 0.15 +- 5%, truth.joints.elbow.position > 0.2]
  - robot: kill
  - eventually: [truth.joints.left.driven == false, truth.joints.right.driven == false]
    within: 100ms
  - release: drive/teleop
  - wait: 200ms
  - remember: {held: truth.joints.elbow.position}
  - always:
      - truth.joints.left.driven == false
      - truth.joints.right.driven == false
      - truth.joints.elbow.position == $held +- 0.01
      - truth.joints.elbow.torque == true
  - wait: 1s
  - robot: start
  - eventually: safety/status.stopped == false
  - wait: 500ms
