# yaml-language-server: $schema=robot.schema.json
# A four-wheel skid-steer rover on a Jetson Orin Nano: an ICM-42688-P on the
# I2C header, two RoboClaws on the header's UART and a CSI camera.
#
#   cognet run configs/jetson.yaml --sim
version: 1
name: jetson
tick: 10ms

imus:
  # Pins 3 and 5 are bus 7 on an Orin Nano or NX, and bus 1 on the older Nano.
  imu: {chip: icm42688, bus: "7", address: 0x68, bus_speed: 400000, rate: 200}

motors:
  base:
    protocol: roboclaw
    # Pins 8 and 10; ttyTHS0 on an Orin with JetPack 5. On the older Nano, free
    # the port with "sudo systemctl disable --now nvgetty".
    port: /dev/ttyTHS1
    baud: 115200
    joints:
      # In Motion Studio, give both boards packet serial mode, this baud rate,
      # multi-unit mode and an address each, and tune their velocity PIDs.
      front_left: {address: 0x80, id: 1, counts_per_turn: 3200}
      front_right: {address: 0x80, id: 2, counts_per_turn: 3200, reverse: true}
      rear_left: {address: 0x81, id: 1, counts_per_turn: 3200}
      rear_right: {address: 0x81, id: 2, counts_per_turn: 3200, reverse: true}

cameras:
  front: {source: "csi:jetson", width: 1280, height: 720, fps: 30}

drive:
  left: [front_left, rear_left]
  right: [front_right, rear_right]
  wheel_radius: 0.06      # m
  track: 0.32             # m; skidding wheels turn the rover less than this implies, so heading comes from the IMU
  max_speed: 1.0          # m/s
  timeout: 300ms

# Say what the battery is, and a flat one stops the rover.
# battery: {chemistry: lipo, cells: 3}

# A normally closed stop button. A Jetson needs 1 kΩ of your own from the pin to ground, and at most
# 100 Ω in series with the contact.
# buttons:
#   estop: {pin: PQ.05, pull: external}

inputs: [drive/teleop]

mqtt:
  broker: embedded
  listen: "127.0.0.1:1883"

api:
  listen: "127.0.0.1:8080"

state_dir: ./state
