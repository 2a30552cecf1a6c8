version: 1
name: The rover patrols a square, and yields to teleop and the stop
config: ../../configs/square.yaml
steps:
  - {always: truth.travel < 0.001, for: 1500ms}
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: [truth.pose.x == 1 +- 0.05, truth.pose.y == 0 +- 0.05], within: 6s}
  - {eventually: [truth.pose.x == 1 +- 0.05, truth.pose.y == 1 +- 0.05], within: 6s}
  - {eventually: [truth.pose.x == 0 +- 0.05, truth.pose.y == 1 +- 0.05], within: 6s}
  - {eventually: [truth.pose.x == 0 +- 0.05, truth.pose.y == 0 +- 0.05], within: 6s}
  - {eventually: "var:corners/behavior/variable.int == 4", within: 1s}
  - expect: truth.travel == 4 +- 5%
  - {eventually: [truth.pose.x > 0.3, truth.linear > 0.3], within: 4s}

  - {hold: drive/teleop, to: {linear: -0.1}}
  - {eventually: truth.linear == -0.1 +- 0.02, within: 1s}
  - release: drive/teleop
  - {eventually: truth.linear > 0.3, within: 2s}

  - {set: safety/stop, to: {engaged: true}}
  - {eventually: truth.linear == 0 +- 0.005, within: 500ms}
  - {set: safety/stop, to: {engaged: false}}
  - {always: truth.linear == 0 +- 0.005, for: 1s}  # nothing resumes by itself
  - expect: drive/auto.linear > 0
