version: 1
name: The patrol outlasts its IMU, and ends when its odometry keeps failing
config: ../../configs/square.yaml
steps:
  - wait: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - eventually: truth.linear > 0.3
  - {fault: unplug, on: imu}
  - always: safety/status.auto == true
    for: 600ms
  - {fault: panic, on: estimate/odometry}
  - eventually: [safety/status.auto == false, truth.joints.left.driven == false, truth.joints.right.driven == false]
    within: 400ms
  - expect: safety/status.auto_off contains odometry
  - heal: all
  - always: [truth.joints.left.driven == false, truth.joints.right.driven == false]
    for: 1s
