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
      - self/target/ball.x == 3 +- 0.2
      - self/target/ball.y == 1 +- 0.2
      - self/target/arrival.arrived == true
      - self/target/arrival.visits == 1
    within: 20s
