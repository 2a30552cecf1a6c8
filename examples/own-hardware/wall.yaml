version: 1
name: The rover parks at the wall, through faults of its own hardware
config: robot.yaml
steps:
  - eventually: front/ranger/range.distance == 1.5 +- 0.01
  - {set: safety/auto, to: {enabled: true}}
  - wait: truth.pose.x > 0.2

  # A board that restarts stops the robot, and the pose does not jump.
  - {fault: reset, on: base}
  - eventually: safety/status.stopped == true
  - eventually: safety/status.stopped == false
  - {always: truth.linear == 0 +- 0.001, for: 1s}
  - expect: body/pose.x == truth.pose.x +- 0.02

  # With the cable out, the board's own watchdog stops it.
  - {set: safety/auto, to: {enabled: true}}
  - wait: truth.pose.x > 0.4
  - {fault: unplug, on: base}
  - {eventually: truth.linear == 0 +- 0.001, within: 500ms}
  - heal: all
  - {eventually: safety/status.stopped == false, within: 3s}

  - {set: safety/auto, to: {enabled: true}}
  - {eventually: truth.pose.x == 1.25 +- 0.01, within: 10s}
  - {always: front/ranger/range.distance == 0.25 +- 0.02, for: 1s}
  - expect: low/ranger/range.distance == 0.25 +- 0.02
