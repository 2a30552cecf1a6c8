# The stock Arduino rover with coarser encoders and at a walk, where its speed loop is slow to cross a dead band.
extends: ../../../configs/arduino.yaml
motors:
  base:
    joints:
      left: {counts_per_turn: 1440}
      right: {counts_per_turn: 1440}
drive: {max_speed: 0.1, max_turn: 0.5}
