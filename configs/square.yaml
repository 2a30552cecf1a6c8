# yaml-language-server: $schema=robot.schema.json
# Rules steer the rover round a 1 m square, anticlockwise from where it starts, for as
# long as safety/auto is enabled. patrol.yaml does the same with a route and no rules.
#
#   cognet run configs/square.yaml --sim
#   mosquitto_pub -t cognet/rover/self/safety/auto/set -m '{"enabled": true}'
extends: rover.yaml

cameras: null
battery: {chemistry: lipo, cells: 3}

behaviors:
  variables:
    middle: [0.5, 0.5]    # m
    corner: [1, 0]        # the one that it is heading for

  rules:
    next-corner:
      on:
        enter: {center: corner, radius: 0.03}
      do:
        - set:
            corner: middle + cross([0, 0, 1], corner - middle)   # a quarter turn on
        - add: {corners: 1}

    steer:
      on: tick
      do:
        - if: has(body.pose)
          then:
            - let:
                way: corner - self
                turn: wrap(atan2(way.y, way.x) - body.pose.heading)
            - set:
                drive.auto:
                  linear: "abs(turn) < 0.15 ? min(0.4, 0.05 + 2 * length(way)) : 0"
                  angular: clamp(4 * turn, -2, 2)
