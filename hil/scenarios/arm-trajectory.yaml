version: 1
name: A trajectory needs auto, keeps within the limits, and does not outlive a lost servo bus
config: robots/arm.yaml
invariants: true
steps:
  - set: joint/trajectory
    to: &wave
      joints: [shoulder_pan, gripper]
      points:
        - {time: 0, positions: [0.4, 0]}
        - {time: 1, positions: [-0.4, -3]}
        - {time: 2, positions: [0.2, 0.5]}
  - {always: truth.joints.shoulder_pan.position == 0 +- 0.005, for: 300ms}
  - expect: joint/progress.state == waiting
  - {set: safety/auto, to: {enabled: true}}
  - always: truth.joints.gripper.position > -0.155
  - eventually: [joint/progress.state == playing, truth.joints.shoulder_pan.position == 0.4 +- 0.02]
  - eventually: [joint/progress.time == 1 +- 0.1, truth.joints.shoulder_pan.position == -0.4 +- 0.02]
  - eventually:
      - joint/progress.state == done
      - truth.joints.shoulder_pan.position == 0.2 +- 0.01
      - truth.joints.gripper.position == 0.5 +- 0.01

  - {set: joint/trajectory, to: *wave}
  - wait: [joint/progress.state == playing, joint/progress.time > 0.3]
  - {fault: unplug, on: servos, for: 500ms}
  - eventually: joint/progress.state == interrupted
  - wait: safety/status.stopped == false
  - wait: 300ms
  - remember: {held: truth.joints.shoulder_pan.position}
  - {set: safety/auto, to: {enabled: true}}
  - {always: truth.joints.shoulder_pan.position == $held +- 0.005, for: 1s}
