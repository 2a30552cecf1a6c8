version: 1
name: A car without encoders drives a rectangle by its commands alone
config: robots/car.yaml
with:
  world.self:
    drive/route: {points: [{x: 1.5, y: 0}, {x: 1.5, y: 1}, {x: 0, y: 1}, {x: 0, y: 0}], speed: 0.4}
steps:
  - wait: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: [truth.pose.x == 1.5 +- 0.035, truth.pose.y == 0 +- 0.035], within: 30s}
  - {eventually: [truth.pose.x == 1.5 +- 0.035, truth.pose.y == 1 +- 0.035], within: 30s}
  - {eventually: [truth.pose.x == 0 +- 0.035, truth.pose.y == 1 +- 0.035], within: 30s}
  - {eventually: [truth.pose.x == 0 +- 0.035, truth.pose.y == 0 +- 0.035], within: 30s}
  - eventually: [drive/progress.state == done, truth.linear == 0]
