version: 1
name: The guardian leaves a robot alone whose port is silent or unplugged
config: robots/feetech.yaml
with: {motors.base.reply_timeout: 200ms}
steps:
  - {hold: drive/teleop, to: {linear: 0.15}}
  - eventually: truth.linear == 0.15 +- 5%
  - never: safety/status.reason contains guardian
  - {fault: silence, on: base}
  - wait: 5s
  - heal: all
  - eventually: [safety/status.stopped == false, truth.linear == 0.15 +- 5%]
  - wait: 500ms
  - {fault: unplug, on: base}
  - wait: 3s
  - heal: all
  - eventually: [safety/status.stopped == false, truth.linear == 0.15 +- 5%]
