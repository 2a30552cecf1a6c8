version: 1
name: A robot that is restarted at once gets its port, and the old guardian leaves it alone
config: robots/feetech.yaml
invariants: true
steps:
  - {hold: drive/teleop, to: {linear: 0.15}}
  - eventually: truth.linear == 0.15 +- 5%
  - robot: kill
  - robot: start
  - eventually: truth.linear == 0.15 +- 5%
  - eventually: safety/status.stopped == false
    within: 500ms
  - wait: 500ms
  - always: [truth.linear == 0.15 +- 5%, base/device/health.state == ok]
    for: 2500ms
