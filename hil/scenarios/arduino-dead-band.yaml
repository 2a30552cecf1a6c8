version: 1
name: A rover whose motors need half of full power to turn starts late, and is not taken for stalled
config: robots/arduino.yaml
with:
  sim.joints.left: {dead_band: 0.5, inertia: 100ms, backlash: 0.03, full_speed: 16}
  sim.joints.right: {dead_band: 0.45, inertia: 120ms, backlash: 0.02, full_speed: 15}
invariants: true
steps:
  - always: base/device/health.state == ok
  - {hold: drive/teleop, to: {linear: 0.05}}
  - {always: truth.travel == 0, for: 800ms}
  - {eventually: truth.linear == 0.05 +- 0.015, within: 2s}
  - {hold: drive/teleop, to: {linear: -0.05}}
  - {eventually: truth.linear == -0.05 +- 0.015, within: 4s}
