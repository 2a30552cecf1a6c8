version: 1
name: The rover stands while its camera is lost or something hides the tag, and then docks
config: ../../../../configs/dock.yaml
with:
  cameras.front: {width: 320, height: 240}
  sim.tags.dock: {x: 1.6, y: 0}
  sim.obstacles.person: {x: 1.4, absent: true}
steps:
  - {always: truth.travel < 0.001, for: 500ms}     # it sees the tag, but may not move yet
  - expect: dock/vision/tag.distance == 1.6 +- 0.02
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: truth.linear > 0.2, within: 2s}

  - {fault: stall, on: front}
  - {eventually: truth.linear == 0 +- 0.005, within: 900ms}
  - {always: [truth.linear == 0 +- 0.005, truth.angular == 0 +- 0.05], for: 12s}    # nor does it search
  - heal: all
  - {eventually: truth.linear > 0.2, within: 5s}

  - {fault: appear, on: person}
  - {eventually: truth.linear == 0 +- 0.005, within: 900ms}
  - {always: truth.linear == 0 +- 0.005, for: 1s}
  - heal: all
  - eventually: [truth.pose.x == 1.25 +- 0.014, truth.pose.y == 0 +- 0.014, truth.linear == 0 +- 0.005]
    within: 15s
