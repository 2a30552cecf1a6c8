version: 1
name: A curve keeps its radius, whichever limit slows it
config: robots/slow.yaml
steps:
  - {hold: drive/teleop, to: {linear: 0.6, angular: 3}}    # the right wheel, at a quarter of its power
  - wait: 1s
  - expect: [truth.linear == 0.2 +- 2%, truth.angular == 1 +- 2%]
  - {hold: drive/teleop, to: {linear: 0.6, angular: -2}}   # the left wheel, at its max_speed
  - wait: 1s
  - expect: [truth.linear == 0.15 +- 2%, truth.angular == -0.5 +- 2%]
