version: 1
name: With only another tag to see, the rover looks round once and stands
config: ../../../../configs/dock.yaml
with:
  cameras.front: {width: 160, height: 120}
  sim.tags.dock: {id: 1, x: 0.5, y: 0}
steps:
  - eventually: front/vision/tags.tags.0.id == 1
  - {set: safety/auto, to: {enabled: true}}
  - never: truth.travel > 0.05
  - {eventually: truth.angular > 0.6, within: 1s}
  - {eventually: truth.angular == 0 +- 0.02, within: 12s}
  - {always: truth.angular == 0 +- 0.05, for: 2s}
  - {set: safety/auto, to: {enabled: false}}       # until it is asked again
  - wait: 100ms
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: truth.angular > 0.6, within: 1s}
