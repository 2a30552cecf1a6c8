version: 1
name: The rules of a soak hold wheels without a watchdog to a stop after a kill
config: robots/feetech.yaml
invariants: true
steps:
  - {hold: drive/teleop, to: {linear: 0.15}}
  - eventually: truth.linear == 0.15 +- 5%
  - robot: kill
  - wait: 500ms
