version: 1

# The berth is the place in front of the tag where the rover parks. It is kept in the
# odometry frame, because the rover must look away from the tag to get in line with it.
variables:
  gap: 0.35           # m, from the tag to the body's origin when it is docked
  berth: [0, 0]
  way_in: 0.0         # rad; the heading with which to arrive
  seen_at: -1000.0    # s
  searched: 0.0       # rad turned since the tag was last seen
  backing: false
  docked: false

rules:
  # While it was stopped it may have been carried elsewhere, which odometry does not know.
  begin:
    on: {when: safety.auto.enabled ?? false}
    do:
      - set: {seen_at: -1000.0, searched: 0, docked: false, backing: false}

  sight:
    on: {changed: dock.vision.tag.time ?? 0}
    do:
      - if: dock.vision.tag.has_pose ?? false
        then:
          # The picture is a little old, and the rover has moved since.
          - let:
              late: elapsed - dock.vision.tag.time
          - let:
              heading: body.pose.heading - late * (drive.twist.angular ?? 0)
              moved: late * (drive.twist.linear ?? 0)
          # From far off it is hard to tell which way a tag faces, so drive straight at it.
          - let:
              towards: heading + dock.vision.tag.bearing
              square: "heading + (dock.vision.tag.angle_error < 0.2 ? dock.vision.tag.heading : dock.vision.tag.bearing)"
          - set:
              berth: >-
                position(self) - moved * [cos(heading), sin(heading)]
                + dock.vision.tag.distance * [cos(towards), sin(towards)] - gap * [cos(square), sin(square)]
              way_in: square
              seen_at: elapsed
              searched: 0

  # Of two rules that set one component on a tick, the later one wins. So whatever
  # goes wrong below, the rover stands.
  stand:
    on: tick
    do:
      - set: {drive.auto: {}}

  search:
    on: tick
    do:
      - if: elapsed - seen_at > 10
        then:
          - set: {docked: false, backing: false}
          - if: docked
            then:
              - set: {searched: 2 * pi}   # the lights may have gone out: it must not spin in its dock
            else:
              # One turn and no more, so that it ends facing a tag that was only hidden.
              - if: (age(front.vision.tags) ?? 1) < 0.4 && !has(dock.vision.tag) && searched < 2 * pi
                then:
                  - set: {drive.auto: {angular: 0.7}}
                  - add: {searched: dt * abs(drive.twist.angular ?? 0)}

  approach:
    on: tick
    do:
      - if: (age(front.vision.tags) ?? 1) < 0.4 && elapsed - seen_at <= 10
        then:
          - let:
              along: "[cos(way_in), sin(way_in)]"
          - let:
              ahead: dot(berth - self, along)
              aside: cross(along, berth - self).z   # the line to the berth is this far to the left
              to_tag: berth + gap * along - self
              askew: wrap(way_in - body.pose.heading)
          - let:
              turn: wrap(askew + atan(9 * aside))
              # It should be in the picture and is not: something may be in the way.
              hidden: elapsed - seen_at > 0.4 && abs(wrap(atan2(to_tag.y, to_tag.x) - body.pose.heading)) < 0.25
          - if: docked
            then:
              - set: {docked: "distance(self, berth) < 0.04"}
            else:
              - if: backing
                then:
                  - set:
                      backing: ahead < 0.5
                      drive.auto:
                        linear: "abs(askew) < 0.2 ? -0.15 : 0"
                        angular: clamp(4 * askew, -1.2, 1.2)
                else:
                  - if: ahead > 0.004
                    then:
                      - set:
                          drive.auto:
                            linear: "hidden ? 0 : clamp(1.2 * hypot(ahead, aside), 0.02, 0.25) * max(0, 1 - 2 * abs(turn))"
                            angular: "hidden ? 0 : clamp(5 * turn, -1.2, 1.2)"
                    else:
                      # It is level with the berth. If it has missed, it backs off and tries again.
                      - set:
                          backing: hypot(ahead, aside) > 0.012
                          docked: hypot(ahead, aside) <= 0.012 && abs(askew) < 0.02 && elapsed - seen_at < 0.4
                          drive.auto: {angular: "clamp(4 * askew, -1.2, 1.2)"}
