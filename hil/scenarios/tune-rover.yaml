version: 1
name: A differential base slows to a tuned top speed, and brakes as hard under a tuned max_accel
config: robots/rover.yaml
invariants: true
steps:
  - {hold: drive/teleop, to: {linear: 0.35}}
  - eventually: truth.linear == 0.35 +- 5%
  - tune: {drive.max_speed: 0.15, drive.max_accel: 0.2}
  # Braking at the tuned rate would take a second.
  - {eventually: drive/twist.linear == 0.15 +- 0.001, within: 150ms}
  - eventually: truth.linear == 0.15 +- 5%

  - tune: {drive.max_speed: 0.3}
  - {always: drive/twist.linear < 0.26, for: 500ms}
  - eventually: truth.linear == 0.3 +- 5%
  - {hold: drive/teleop, to: {linear: -0.3}}
  - {eventually: drive/twist.linear <= 0, within: 200ms}
  - {always: drive/twist.linear > -0.12, for: 500ms}
  - release: drive/teleop
