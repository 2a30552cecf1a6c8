version: 1
name: The I2C board, which has no watchdog, is stopped whatever fails
config: hat.yaml
steps:
  - eventually: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - wait: truth.linear > 0.3

  # A board that restarts stops the robot.
  - {fault: reset, on: base}
  - eventually: safety/status.stopped == true
  - eventually: safety/status.stopped == false
  - {eventually: truth.linear == 0 +- 0.001, within: 500ms}
  - {always: truth.linear == 0 +- 0.001, for: 1s}

  # Killed, cognet can reach no bus, so this stop is the guardian's.
  - {set: safety/auto, to: {enabled: true}}
  - wait: truth.linear > 0.3
  - robot: kill
  - {eventually: truth.linear == 0 +- 0.001, within: 500ms}
