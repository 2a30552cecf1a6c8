version: 1
name: The top speed that a controller is tuned to slows the whole curve, before the ramp
config: robots/rover.yaml
with: {drive.max_speed: 5, drive.max_turn: 20}
steps:
  - expect: left/joint/state.top_speed == 40 +- 0.1
  - {hold: drive/teleop, to: {linear: 4.5, angular: 10}}
  - wait: 3s
  - expect: [truth.joints.right.velocity == 40 +- 1%, truth.angular == 2.593 +- 1%, base/device/health.state == ok]
  - {hold: drive/teleop, to: {linear: 0}}
  - {eventually: truth.linear == 0 +- 0.01, within: 800ms}
