version: 1
name: The arm is limp for teaching, and reports where a hand puts it
config: ../../configs/arm-teach.yaml
steps:
  - always: truth.joints.elbow_flex.torque == false
  - wait: 1s
  - {fault: push, on: elbow_flex, position: 0.1}
  - wait: 100ms
  - {fault: push, on: elbow_flex, position: 0.2}
  - wait: 100ms
  - {fault: push, on: elbow_flex, position: 0.3}
  - wait: 1s
  - expect: elbow_flex/joint/state.position == 0.3 +- 0.005
