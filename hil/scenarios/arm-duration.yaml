version: 1
name: Joints with one duration arrive together, and a stop ends their move for good
config: robots/arm.yaml
invariants: true
steps:
  - {set: shoulder_pan/joint/goal, to: {position: 1.2, duration: 2}}
  - {set: elbow_flex/joint/goal, to: {position: -0.3, duration: 2}}
  - wait: 1s
  - expect:
      - truth.joints.shoulder_pan.position == 0.6 +- 0.05
      - truth.joints.elbow_flex.position == -0.15 +- 0.02
  - wait: 1100ms
  - expect:
      - truth.joints.shoulder_pan.position == 1.2 +- 0.01
      - truth.joints.elbow_flex.position == -0.3 +- 0.01

  - {set: shoulder_pan/joint/goal, to: {position: -1.2, duration: 6}}
  - wait: 2s
  - {set: safety/stop, to: {engaged: true}}
  - wait: 300ms
  - remember: {held: truth.joints.shoulder_pan.position}
  - {set: safety/stop, to: {engaged: false}}
  - {always: truth.joints.shoulder_pan.position == $held +- 0.005, for: 1s}
