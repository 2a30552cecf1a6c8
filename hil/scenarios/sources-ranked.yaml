version: 1
name: The best fresh source drives, below teleop
config: robots/sources.yaml
steps:
  - {hold: safety/request, to: {stop: false}}
  - eventually: safety/status.stopped == false
  - {set: safety/auto, to: {enabled: true}}
  - {hold: drive/auto, to: {linear: 0.4}}
  - eventually: [truth.linear == 0.4 +- 0.02, drive/source.name == "drive/auto"]
  - {hold: dock/command, to: {linear: -0.1}}
  - eventually: [truth.linear == -0.1 +- 0.02, drive/source.name == "dock/command"]
  - {hold: drive/teleop, to: {linear: 0.2}}
  - eventually: [truth.linear == 0.2 +- 0.02, drive/source.name == "drive/teleop"]
  - release: drive/teleop
  - release: dock/command
  - eventually: [truth.linear == 0.4 +- 0.02, drive/source.name == "drive/auto"]
