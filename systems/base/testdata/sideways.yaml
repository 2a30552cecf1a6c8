version: 1
name: It drives to the left, and knows where it is
config: rollers.yaml
steps:
  - always: [truth.pose.x == 0 +- 0.01, truth.pose.heading == 0 +- 0.02]
  - {hold: drive/teleop, to: {lateral: 5}}
  - eventually: truth.lateral == 0.4 +- 1%    # all that rear_left allows
  - wait: truth.pose.y > 1
  - release: drive/teleop
  - {eventually: truth.lateral == 0, within: 600ms}
  - expect: body/pose.y == truth.pose.y +- 2%
