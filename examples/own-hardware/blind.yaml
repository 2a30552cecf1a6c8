version: 1
name: The rover stops while its vital sensor is silent, and goes on without the other
config: robot.yaml
steps:
  - eventually: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - wait: truth.linear > 0.3

  # The sonar is not vital. It is lost, and the rover drives on.
  - {fault: nack, on: low}
  - eventually: low/device/health.state == "lost"
  - expect: truth.linear > 0.3

  # The beam's port stays open, and nothing comes.
  - {fault: silence, on: front}
  - {eventually: safety/status.stopped == true, within: 150ms}
  - expect: safety/status.reason == "front is lost"
  - {eventually: truth.linear == 0 +- 0.001, within: 500ms}
  - {always: front/device/health.state == "lost", for: 5s}

  # Both come back, and the rover waits to be told to go again.
  - heal: all
  - {eventually: safety/status.stopped == false, within: 3s}
  - {eventually: low/device/health.state == "ok", within: 3s}
  - {always: truth.linear == 0 +- 0.001, for: 1s}
