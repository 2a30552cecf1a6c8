// How old the newest frame is, by the robot's clock. The device's date is never used.
//
// The page's clock is ahead of the robot's by some offset. A frame was made before it arrived, which
// bounds the offset from above. It echoes a time of ours that had reached the robot, which bounds it from below.

const WINDOW_MS = 10_000; // older bounds are dropped, since clocks drift
const LONGEST_WAY_UP_MS = 500;

let bounds = []; // {frameMs, least, most}
let [frameMs, least, most] = [0, -Infinity, Infinity];

/** Takes each frame and the page's time of its arrival. The first of a connection also needs the time at which that was opened. */
export function timeFrame({ now_ms: nowMs, echo }, arrivedAt, openedAt) {
  const newest = { frameMs: nowMs, least: echo ? echo.page_ms - echo.robot_ms : openedAt - nowMs, most: arrivedAt - nowMs };
  // A bound that the newest contradicts is from before a restart or a sleep.
  const holds = (old) => nowMs - old.frameMs < WINDOW_MS && old.least <= newest.most && old.most >= newest.least;
  bounds = [...(echo ? bounds.filter(holds) : []), newest];
  frameMs = nowMs;
  most = Math.min(...bounds.map((bound) => bound.most));
  least = Math.min(most, Math.max(...bounds.map((bound) => bound.least)));
}

/** How old the frame would be to the robot, if a command that quotes it were sent now. It cannot truly be older than this. */
export const lag = () => performance.now() - frameMs - least;

/** The lag without the way up, which is taken to be half of the quickest round trip. */
export const frameAge = () => lag() - Math.min((most - least) / 2, LONGEST_WAY_UP_MS);
