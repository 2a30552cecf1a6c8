# yaml-language-server: $schema=robot.schema.json
# The rover with a lidar, in a room. Drive it at a wall: it stops short, and
# safety/status says why.
#
#   cognet run configs/demo.yaml --sim
extends: rover.yaml

sensors:
  lidar: {kind: ld19, port: /dev/ttyUSB0, mount: {x: 0.05, y: 0, yaw: 0}}

avoid:
  radius: 0.12            # m, from the middle of the axle to the furthest part
  margin: 0.1             # m, the gap to keep

# A route can be drawn on the dashboard's map.
inputs: [drive/teleop, drive/route]

sim:
  walls:                  # x1, y1, x2, y2, in metres from where the rover starts
    - [-1.5, -1.5, 2.5, -1.5]
    - [2.5, -1.5, 2.5, 1]
    - [2.5, 1, 0.6, 1]    # a doorway to the left leads to a second room
    - [0, 1, -1.5, 1]
    - [1.5, 1, 1.5, 2.5]
    - [1.5, 2.5, -1.5, 2.5]
    - [-1.5, 2.5, -1.5, -1.5]
  obstacles:
    bin: {x: 1.8, y: -0.8, radius: 0.15}
    table_leg: {x: -0.7, y: -0.6, radius: 0.03}
