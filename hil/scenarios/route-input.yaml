version: 1
name: A route that is sent to the robot is discarded by a stop, until it is sent again
config: robots/rover.yaml
with: {inputs: [drive/route]}
invariants: true
steps:
  - wait: safety/status.stopped == false
  - {set: drive/route, to: {points: [{x: 0.4}, {x: 0.4, y: 0.5}]}}
  - {always: truth.travel < 0.001, for: 500ms}
  - {set: safety/auto, to: {enabled: true}}
  - eventually: truth.pose.y > 0.1

  - {set: safety/stop, to: {engaged: true}}
  - wait: 500ms
  - {set: safety/stop, to: {engaged: false}}
  - wait: 100ms
  - {set: safety/auto, to: {enabled: true}}
  - {always: truth.linear == 0 +- 0.005, for: 1s}
  - expect: [safety/status.auto == true, drive/progress.reason contains older than the last stop]

  - {set: drive/route, to: {points: [{x: 0.4}, {x: 0.4, y: 0.5}]}}
  - always: truth.pose.y < 0.52
  - eventually: drive/progress.state == done
  - wait: 500ms
  - expect: [truth.pose.x == 0.4 +- 0.02, truth.pose.y == 0.5 +- 0.02, truth.travel < 0.95, truth.joints.left.driven == false]
