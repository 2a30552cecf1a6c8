version: 1
name: After a search in vain, the rover still faces the tag that was hidden
config: ../../../../configs/dock.yaml
with:
  cameras.front: {width: 160, height: 120}
  sim.tags.dock: {x: 0.6, y: 0}
  sim.obstacles.person: {x: 0.45, radius: 0.08}
steps:
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: truth.angular > 0.6, within: 1s}
  - {eventually: truth.angular == 0 +- 0.02, within: 12s}
  - {fault: vanish, on: person}
  - {eventually: 'var:docked/behavior/variable.bool == true', within: 15s}
