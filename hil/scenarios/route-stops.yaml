version: 1
name: A config's route yields to teleop and the stop, and goes on from where it was
config: ../../configs/patrol.yaml
invariants: true
steps:
  - wait: drive/progress.state == waiting
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: [truth.pose.y > 0.3, drive/source.name == "drive/route"], within: 10s}

  - {set: drive/teleop, to: {linear: -0.1, angular: 1}, for: 1s}
  - expect: truth.linear == -0.1 +- 0.02
  - eventually: truth.linear > 0.25

  - {set: safety/stop, to: {engaged: true}}
  - {eventually: truth.linear == 0 +- 0.005, within: 500ms}
  - {set: safety/stop, to: {engaged: false}}
  - {always: [truth.linear == 0 +- 0.005, drive/progress.state == waiting], for: 1s}
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: [truth.pose.x == 1 +- 0.035, truth.pose.y == 1 +- 0.035], within: 5s}
  - eventually: drive/progress.reached == 2

  - eventually: truth.linear > 0.25
  - {fault: panic, on: control/route}
  - {eventually: [safety/status.auto_off contains control/route, truth.joints.left.driven == false], within: 400ms}
