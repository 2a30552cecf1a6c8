# The rover with a sensor for every topic, in a room whose walls are at known distances.
extends: ../../../configs/rover.yaml

cameras:
  front:
    fps: 5
    preview_width: 320
    mount: {x: 0.1, z: 0.2, pitch: 0.3, yaw: 0.2}
    lens: {width: 640, height: 480, fx: 500, fy: 510, cx: 319.5, cy: 241.5, distortion: [0.1, -0.2, 0, 0, 0.05]}

sensors:
  lidar: {kind: ld19, port: /dev/ttyUSB0, mount: {x: 0.05, y: 0, yaw: 0}}
  rear-2: {kind: ld19, port: /dev/ttyUSB1, mount: {x: -0.1, y: 0.02, yaw: 3.14159265}}
  gps: {kind: nmea, port: /dev/ttyACM1, baud: 9600}
  pack: {kind: ina219, bus: "1", address: 0x41, shunt: 0.1}

battery: {chemistry: lipo, cells: 3}
avoid: {radius: 0.12, margin: 0.1}
inputs: [drive/teleop, drive/auto]

sim:
  walls: [[2, -1.5, 2, 3], [2, 3, -2.5, 3], [-2.5, 3, -2.5, -1.5], [-2.5, -1.5, 2, -1.5]]
  origin: {latitude: 48.2, longitude: 16.4, altitude: 170}
  battery: {voltage: 11.7}

mqtt: {broker: "off"}
api: {listen: "127.0.0.1:0"}
record: {enabled: false}
