# A rover that sees in Python, tracks in Rust and steers in TypeScript.
# README.md says how to run it.
version: 1
name: rover

motors:
  base:
    protocol: roboclaw
    port: /dev/ttyACM0
    joints:
      left: {id: 1, counts_per_turn: 1440}
      right: {id: 2, counts_per_turn: 1440, reverse: true}

cameras:
  front: {source: /dev/video0, width: 320, height: 240, fps: 30}

drive: {left: left, right: right, wheel_radius: 0.035, track: 0.18, max_speed: 0.8, timeout: 300ms}
battery: {chemistry: lipo, cells: 3}

workers:
  start:
    - src/vision/detect.system.py
    - src/ball/track.system.rs
    - src/drive/chase.system.ts
  hang_limit: 2s    # none loads a model, so a longer silence is a hang

record:
  video: [front]          # so that a replay can run the detector again

inputs: [drive/teleop]

sim:
  balls:
    ball: {x: 3, y: 1}
