version: 1
name: A docked rover stays as it is while its tag is covered
config: ../../../../configs/dock.yaml
with:
  cameras.front: {width: 160, height: 120}
  sim.tags.dock: {x: 0.5, y: 0}
  sim.obstacles.cover: {x: 0.44, radius: 0.05, absent: true}
steps:
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: 'var:docked/behavior/variable.bool == true', within: 10s}
  - {fault: appear, on: cover}
  - wait: 500ms
  - {always: [truth.linear == 0 +- 0.005, truth.angular == 0 +- 0.05], for: 11s}
  - expect: 'var:docked/behavior/variable.bool == false'
  - heal: all
  - {eventually: 'var:docked/behavior/variable.bool == true', within: 2s}
