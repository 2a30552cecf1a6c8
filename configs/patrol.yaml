# yaml-language-server: $schema=robot.schema.json
# The rover patrols a 1 m square in a room, anticlockwise from where it starts, for as
# long as safety/auto is enabled. It waits for whoever is in its way, and then goes on.
#
#   cognet run configs/patrol.yaml --sim
#   mosquitto_pub -t cognet/rover/self/safety/auto/set -m '{"enabled": true}'
#   mosquitto_sub -t cognet/rover/self/drive/progress
extends: rover.yaml

cameras: null
battery: {chemistry: lipo, cells: 3}

sensors:
  lidar: {kind: ld19, port: /dev/ttyUSB0}

avoid: {radius: 0.12, margin: 0.1}

world:
  self:
    drive/route:
      points: [{x: 1, y: 0}, {x: 1, y: 1}, {x: 0, y: 1}, {x: 0, y: 0}]   # m, ahead of the start and to its left
      speed: 0.3    # m/s
      loop: true

sim:
  walls: [[2, -1, 2, 2], [2, 2, -1, 2], [-1, 2, -1, -1], [-1, -1, 2, -1]]
  obstacles:
    # A scenario's fault "appear" has this person step onto the square's far side.
    person: {x: 0.3, y: 1.7, vy: -1.4, for: 500ms, radius: 0.15, absent: true}
