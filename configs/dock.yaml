# yaml-language-server: $schema=robot.schema.json
# The rover looks for an AprilTag, and parks squarely in front of it. This takes
# the build with OpenCV. It moves once safety/auto is enabled:
#
#   cognet run configs/dock.yaml --sim
#   mosquitto_pub -t cognet/rover/self/safety/auto/set -m '{"enabled": true}'
#
# On a real rover, measure the mount and the tag, and run "cognet calibrate camera".
extends: rover.yaml

cameras:
  front:
    fps: 10
    mount: {x: 0.08, z: 0.1}    # m, from the floor between the wheels

tags:
  named:
    dock: {id: 0, size: 0.12}   # m, the side of its black square

behaviors: behaviors/dock.yaml

record:
  video: [front]                # so that "cognet replay --strict" can find the tags again

sim:
  balls: {ball: null}
  tags:
    dock: {id: 0, size: 0.12, x: 1.5, y: 0.4, z: 0.1}
