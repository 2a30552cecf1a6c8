version: 1
name: Tuned limits hold under auto and avoid, and the robot still stops short of a wall
config: robots/avoid-rover.yaml
with:
  inputs: [drive/auto]
  sim.walls: [[2, -1, 2, 1]]
steps:
  - always: truth.clearance > 0.075
  - {set: safety/auto, to: {enabled: true}}
  - {hold: drive/auto, to: {linear: 0.8}}
  - eventually: truth.linear > 0.7
  - tune: {drive: {max_speed: 0.4, max_accel: 0.01}}
  - {eventually: truth.linear == 0.4 +- 5%, within: 600ms}
  - always: truth.linear < 0.43
  - eventually: [truth.linear < 0.02, safety/status.holding_back contains lidar sees]
