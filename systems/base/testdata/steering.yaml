version: 1
name: A car steers with a servo, which obeys nothing else
config: car.yaml
steps:
  - {set: steering/joint/goal, to: {position: 0.3}}
  - {hold: drive/teleop, to: {angular: 2}}
  - {always: [truth.travel == 0, truth.joints.steering.position == 0 +- 0.01], for: 500ms}
  - {hold: drive/teleop, to: {linear: 0.3, angular: -0.6}}
  - eventually: [truth.angular == -0.6 +- 2%, truth.joints.steering.position == -0.31 +- 0.01]
  - wait: truth.pose.heading < -1.5
  - expect: [body/pose.heading == truth.pose.heading +- 0.05, body/pose.y == truth.pose.y +- 0.03]
