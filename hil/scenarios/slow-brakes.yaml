version: 1
name: Braking starts from the speed that slow wheels really have
config: robots/slow.yaml
steps:
  - {hold: drive/teleop, to: {linear: -1}}
  - wait: 3s
  - expect: [truth.linear == -0.2 +- 2%, truth.angular == 0 +- 0.02]
  - {hold: drive/teleop, to: {linear: 0}}
  - {eventually: truth.linear == 0 +- 0.005, within: 500ms}
