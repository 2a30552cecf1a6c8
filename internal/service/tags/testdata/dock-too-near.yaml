version: 1
name: Starting beside the berth, the rover backs off to get in line
config: ../../../../configs/dock.yaml
with:
  cameras.front: {width: 320, height: 240}
  sim.tags.dock: {x: 0.45, y: 0.12}
steps:
  - {set: safety/auto, to: {enabled: true}}
  - never: truth.pose.x > 0.12
  - {eventually: truth.linear < -0.1, within: 10s}
  - {fault: unplug, on: front}                     # it does not go on by odometry alone
  - {eventually: truth.linear == 0 +- 0.005, within: 900ms}
  - {always: truth.linear == 0 +- 0.005, for: 2s}
  - heal: all
  - eventually: [truth.pose.x == 0.1 +- 0.014, truth.pose.y == 0.12 +- 0.014, truth.pose.heading == 0 +- 0.04, truth.linear == 0 +- 0.005]
    within: 20s
