// The system drive/chase: drives up to the ball, or turns on the spot to look for it.

import { system } from "cognet";
import { drive, target } from "components";

const standOff = 0.4; // m
const topSpeed = 0.3; // m/s
const searchRate = 0.6; // rad/s

function steer(ball: target.Ball): drive.Auto {
  if (!ball.known) {
    return { linear: 0, angular: searchRate };
  }
  const linear = Math.max(0, Math.min(topSpeed, ball.distance - standOff));
  return { linear, angular: 2 * ball.bearing };
}

// It runs when the tracker has taken in a frame, and on nothing else. When that ceases, so do its commands,
// and the drive's timeout stops the rover.
export default system({
  hasAll: [target.Ball],
  writes: [drive.Auto],
  timeoutMs: 250,
  run(tick) {
    for (const [, ball] of tick.query(target.Ball)) {
      tick.set("self", drive.Auto, steer(ball));
    }
  },
});
