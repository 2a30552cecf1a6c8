version: 1
name: The rover drives up to the ball
config: robot.yaml
replay: strict    # at the end, every system runs again on the recording
steps:
  - set: safety/auto
    to: {enabled: true}
  - eventually:
      - truth.balls.ball.distance == 0.4 +- 0.1
      - front/target/sighting.found == true
    within: 20s
