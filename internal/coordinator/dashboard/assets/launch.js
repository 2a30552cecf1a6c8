// Starting and ending a route. Auto is turned on only once the robot shows that it has
// this very route, so that an older one never moves it.

import { toast } from "./dom.js";
import { send } from "./link.js";
import { autoOff, autoOn, safetyStatus } from "./requests.js";
import { mayMove } from "./safety.js";
import { stock } from "./stock.js";
import { valueOf, world, writerOf, writtenAt } from "./world.js";

const PATIENCE_MS = 2000; // later than that, the robot's setting off would be a surprise

let launch = null; // {route, onTaken, turnsAutoOn, since, seenMs, pressedAt}, until the robot has the route

const summary = (route) => JSON.stringify([route?.points?.map?.(({ x, y }) => [x, y]), route?.speed, route?.loop]);
const writtenSincePress = (component) => writtenAt("self", component) >= launch.seenMs;

export const mayLaunch = () => !launch && mayMove() && !autoOn.pending && !autoOff.pending;

/** Names whatever else Auto would let move the robot. One that is quiet now may be waiting for Auto. */
export function otherMovers() {
  const { other_sources: sources, followers } = world.robot.routing;
  return [...sources.filter(writerOf), ...followers.map((joint) => `the leader of ${joint}`)];
}

/** Sends a route, and calls onTaken when the robot has it. */
export function launchRoute(route, onTaken = () => {}) {
  if (!mayLaunch()) return;
  const turnsAutoOn = !safetyStatus().auto && otherMovers().length === 0;
  launch = { route, onTaken, turnsAutoOn, since: safetyStatus().since, seenMs: world.nowMs, pressedAt: performance.now() };
  send("self", stock("drive/route"), route);
}

export function cancelLaunch() {
  launch = null;
}

/** Returns why the launch must go no further, or "". */
function obstacle() {
  if (!mayMove() || safetyStatus().since !== launch.since) return "the robot stopped, or the link failed";
  if (autoOff.pending || (writtenSincePress("safety/auto") && !safetyStatus().auto)) return "Auto was turned off meanwhile";
  if (document.hidden) return "this page was hidden";
  return performance.now() - launch.pressedAt > PATIENCE_MS ? "the robot did not take it in time" : "";
}

/** Takes the launch a step further. It is called for each message, and while there are none. */
export function advanceLaunch() {
  if (!launch) return;
  const component = stock("drive/route");
  const why = obstacle();
  if (why) {
    toast(`The route was not started: ${why}.`);
    cancelLaunch();
  } else if (writtenSincePress(component) && summary(valueOf("self", component)) === summary(launch.route)) {
    if (launch.turnsAutoOn && otherMovers().length === 0) autoOn.ask();
    launch.onTaken();
    cancelLaunch();
  }
}

/** For Cancel. After a press of Start the route is on its way already, so it has to be ended. */
export function takeBackLaunch() {
  if (launch) endRoute();
}

/** Turns Auto off first, or a source below the route would take over. That is repeated until the robot shows it. */
export function endRoute() {
  cancelLaunch();
  autoOff.press();
  autoOn.end();
  send("self", stock("drive/route"), { points: [] });
}
