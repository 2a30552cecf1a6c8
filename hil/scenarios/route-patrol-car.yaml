version: 1
name: A car patrols a rectangle, waits for a person who steps in, and goes on
config: robots/car-two-motors.yaml
with:
  world.self:
    drive/route: {points: [{x: 1.5, y: 0}, {x: 1.5, y: 1}, {x: 0, y: 1}, {x: 0, y: 0}], speed: 0.4, loop: true}
  sim.walls: [[2.3, -0.8, 2.3, 2], [2.3, 2, -0.8, 2], [-0.8, 2, -0.8, -0.8], [-0.8, -0.8, 2.3, -0.8]]
  sim.obstacles.person: {x: 0.5, y: 1.75, vy: -1.4, for: 500ms, radius: 0.15, absent: true}
  sensors.lidar: {kind: ld19, port: /dev/ttyUSB1, mount: {x: 0.2}}
  avoid.polygon: [[0.27, 0.1], [-0.06, 0.1], [-0.06, -0.1], [0.27, -0.1]]
invariants: true
# Within 3.5 cm along both axes is within 5 cm.
steps:
  - always: truth.clearance > 0.075
  - {always: truth.travel < 0.001, for: 500ms}
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: [truth.pose.x == 1.5 +- 0.035, truth.pose.y == 0 +- 0.035], within: 15s}
  - {eventually: [truth.pose.x == 1.5 +- 0.035, truth.pose.y == 1 +- 0.035], within: 15s}
  - {fault: appear, on: person}
  - {eventually: [truth.clearance < 0.125, truth.linear == 0 +- 0.01], within: 10s}
  - always: [truth.clearance == 0.1 +- 0.025, drive/progress.next == 2, safety/status.holding_back contains lidar sees]
    for: 1s
  - heal: appear
  - {eventually: [truth.pose.x == 0 +- 0.035, truth.pose.y == 1 +- 0.035], within: 15s}
  - {eventually: [truth.pose.x == 0 +- 0.035, truth.pose.y == 0 +- 0.035], within: 15s}
  - {eventually: drive/progress.laps == 1, within: 2s}
  - {eventually: [truth.pose.x == 1.5 +- 0.035, truth.pose.y == 0 +- 0.035], within: 15s}
