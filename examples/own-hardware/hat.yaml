# The same rover, with the I2C board in place of the serial one.
extends: robot.yaml

motors:
  base:
    protocol: hat
    port: null
    allow_no_watchdog: true
    settings: {brake: true}
    joints:
      left: {mode: duty, counts_per_turn: null}
      right: {mode: duty, counts_per_turn: null}

battery: {chemistry: lipo, cells: 3}
