version: 1
name: A request slows the rover, stops it, and stops it by falling silent
config: robots/sources.yaml
steps:
  - {hold: drive/teleop, to: {linear: 0.5}}
  - {always: truth.linear == 0, for: 500ms}
  - {hold: safety/request, to: {max_speed: 0.2, reason: wet floor}}
  - eventually: [truth.linear == 0.2 +- 0.02, safety/status.slowed_for contains wet floor]
  - {always: truth.linear < 0.23, for: 1s}
  - {hold: safety/request, to: {stop: true, reason: a drop ahead}}
  - {eventually: [truth.joints.left.driven == false, safety/status.reason contains a drop ahead], within: 60ms}
  - {hold: safety/request, to: {stop: false}}
  - eventually: truth.linear == 0.5 +- 0.02
  - release: safety/request
  - {eventually: [truth.joints.left.driven == false, safety/status.reason contains fallen silent], within: 360ms}
