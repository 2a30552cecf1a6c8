// Starting and ending a route. Auto is turned on only once the robot shows that it has
// this very route, so that an older one never moves it.

import { toast } from "./dom.js";
import { post, send } from "./link.js";
import { mayMove } from "./safety.js";
import { ageOf, valueOf, world, writerOf } from "./world.js";

const PATIENCE_MS = 2000; // later than that, the robot's setting off would be a surprise
const ROUNDING_MS = 20; // of ages

let launch = null; // {route, onTaken, turnsAutoOn, since, seenMs, pressedAt}, until the robot has the route

const status = () => valueOf("self", "safety/status");
const summary = (route) => JSON.stringify([route?.points?.map?.(({ x, y }) => [x, y]), route?.speed, route?.loop]);
const writtenSincePress = (component) => ageOf("self", component) <= world.nowMs - launch.seenMs + ROUNDING_MS;

export const launching = () => launch !== null;

/** Names whatever else Auto would let move the robot. One that is quiet now may be waiting for Auto. */
export function otherMovers() {
  const { other_sources: sources, followers } = world.robot.routing;
  return [...sources.filter(writerOf), ...followers.map((joint) => `the leader of ${joint}`)];
}

/** Sends a route, and calls onTaken when the robot has it. */
export function launchRoute(route, onTaken = () => {}) {
  if (launch || !mayMove()) return;
  const turnsAutoOn = !status().auto && otherMovers().length === 0;
  launch = { route, onTaken, turnsAutoOn, since: status().since, seenMs: world.nowMs, pressedAt: performance.now() };
  send("self", world.robot.routing.component, route);
}

export function cancelLaunch() {
  launch = null;
}

/** Returns why the launch must go no further, or "". */
function obstacle() {
  if (!mayMove() || status().since !== launch.since) return "the robot stopped, or the link failed";
  if (writtenSincePress("safety/auto") && !status().auto) return "Auto was turned off meanwhile";
  if (document.hidden) return "this page was hidden";
  return performance.now() - launch.pressedAt > PATIENCE_MS ? "the robot did not take it in time" : "";
}

/** Takes the launch a step further. It is called for each message, and while there are none. */
export function advanceLaunch() {
  if (!launch) return;
  const { component } = world.robot.routing;
  const why = obstacle();
  if (why) {
    toast(`The route was not started: ${why}.`);
    cancelLaunch();
  } else if (writtenSincePress(component) && summary(valueOf("self", component)) === summary(launch.route)) {
    if (launch.turnsAutoOn && otherMovers().length === 0) send("self", "safety/auto", { enabled: true });
    launch.onTaken();
    cancelLaunch();
  }
}

/** Turns Auto off too, or a source below the route would take over. Like a stop, that goes two ways. */
export function endRoute() {
  cancelLaunch();
  send("self", "safety/auto", { enabled: false });
  const mutation = { entity_id: "self", set_components: { "safety/auto": { enabled: false }, [world.robot.routing.component]: { points: [] } } };
  post("coordinator/mutations", { mutations: [mutation] })
    .then(({ results: [result] }) => result.success || Promise.reject(new Error(result.error)))
    .catch((error) => toast(`The route may not have ended, so press STOP if the robot drives on: ${error.message}`));
}
