version: 1
name: Feetech wheels that are slower than the drive's max_speed still steer, and brake in time
config: robots/feetech.yaml
with: {drive.max_speed: 0.8, drive.max_accel: 0.3}
steps:
  - {hold: drive/teleop, to: {linear: 0.8}}
  - wait: 4s
  - expect: truth.linear == 0.26 +- 0.01
  - {hold: drive/teleop, to: {linear: 0}}
  - {eventually: truth.linear == 0 +- 0.01, within: 1100ms}
  - {hold: drive/teleop, to: {linear: 0.5, angular: 1}}
  - wait: 2s
  - expect: [truth.linear == 0.217 +- 0.01, truth.angular == 0.435 +- 0.03]
