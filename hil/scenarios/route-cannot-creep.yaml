version: 1
name: A car that cannot creep still arrives
config: ../../configs/kits/vesc.yaml
with:
  world.self: {drive/route: {points: [{x: 1, y: 0}]}}
steps:
  - never: base/device/health.state == lost
  - wait: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - {eventually: drive/progress.state == done, within: 10s}
  - wait: 500ms
  - expect: [truth.pose.x == 1 +- 0.035, truth.linear == 0]
