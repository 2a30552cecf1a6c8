version: 1
name: One config switches between a leader, a policy and a person, and never leaps
config: robots/arm-leader.yaml
invariants: true
steps:
  - {fault: push, on: lead_elbow, position: 0.6}
  - {always: truth.joints.elbow_flex.position == 0 +- 0.01, for: 300ms}
  - {set: safety/auto, to: {enabled: true}}
  - {always: &gently [truth.joints.elbow_flex.velocity == 0 +- 0.6], for: 2s}
  - expect: &led
      - elbow_flex/joint/source.name == leader
      - truth.joints.elbow_flex.position == 0.6 +- 0.01

  - {hold: elbow_flex/joint/auto, to: {position: -0.2}}
  - {always: *gently, for: 2500ms}
  - expect:
      - elbow_flex/joint/source.name contains auto
      - truth.joints.elbow_flex.position == -0.2 +- 0.01
  - release: elbow_flex/joint/auto
  - {always: *gently, for: 3s}
  - expect: *led

  - {set: elbow_flex/joint/goal, to: {position: 1.2}}
  - eventually: truth.joints.elbow_flex.position == 1.2 +- 0.005
  - {always: elbow_flex/joint/source.name contains goal, for: 600ms}
  - {set: elbow_flex/joint/goal, to: {release: true}}
  - {always: *gently, for: 2s}
  - expect: *led
  - expect: safety/status.auto == true
