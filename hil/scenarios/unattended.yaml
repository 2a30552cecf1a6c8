version: 1
name: Auto starts and resumes by itself, but not after a kill
config: robots/unattended.yaml
invariants: true
steps:
  - {always: truth.linear == 0, for: 1500ms}
  - eventually: truth.linear == 0.2 +- 0.02
  - {fault: unplug, on: base, for: 1s}
  - eventually: safety/status.reason contains base is lost
  - eventually: safety/status.stopped == false
  - {always: safety/status.auto == false, for: 1900ms}
  - eventually: truth.linear == 0.2 +- 0.02
  - robot: stop
  - robot: start
  - wait: 1s
  - eventually: truth.linear == 0.2 +- 0.02
  - {fault: unplug, on: base}
  - eventually: safety/status.stopped == true
  - robot: kill
  - heal: all
  - robot: start
  - eventually: safety/status.stopped == false
  - {always: safety/status.auto == false, for: 4s}
