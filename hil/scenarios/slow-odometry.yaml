version: 1
name: Without encoders, the pose follows slow wheels, and does not run on through a hang
config: robots/slow.yaml
steps:
  - {hold: drive/teleop, to: {linear: 1, angular: 0.5}}
  - wait: 4s
  - {fault: hang, on: control/drive, for: 2s}
  - wait: 4s
  - expect:
    - truth.travel > 1
    - body/pose.x == truth.pose.x +- 0.03
    - body/pose.y == truth.pose.y +- 0.03
    - body/pose.heading == truth.pose.heading +- 0.02
