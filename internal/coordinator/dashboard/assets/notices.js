// What the banner says beside the robot's state: what was refused or cancelled, who else drives, and a low battery.

import { autoOff, autoOn, release, safetyStatus } from "./requests.js";
import { stock } from "./stock.js";
import { batteryNotice } from "./vitals.js";
import { holders, valueOf, world } from "./world.js";

/** Causes in safety/status that a person meant. */
const DELIBERATE = ["safety/auto was turned off", "safety/stop was engaged"];

let before = null; // {since, auto, motion, driven} of the last frame in which the robot was free to move, or {latched}
let ended = null; // the notice of what last ended a motion unasked

/** Names what moves the robot with nobody at the controls, or returns "". */
export function ownMotion() {
  const status = safetyStatus();
  if (!status || status.stopped) return "";
  if (status.auto) return valueOf("self", stock("drive/progress"))?.state === "following" ? "Auto, following a route" : "Auto";
  return world.robot.joints.some(({ name }) => valueOf(name, "joint/command")?.move) ? "its way to a goal" : "";
}

/** What a stop since the last free frame has discarded. A goal may have come and gone between two frames. */
function discarded({ since }) {
  if (before.auto) return "Auto was turned off.";
  const tickOf = (joint) => world.entities.get(joint).written["joint/goal"].tick;
  const hadGoal = before.motion || holders("joint/goal").some(([joint]) => tickOf(joint) > before.since && tickOf(joint) < since);
  if (hadGoal) return "The joints' goals were cancelled.";
  return before.driven ? "Driving was ended." : "";
}

/** A stop may be too brief for any frame to show it, but the status keeps its cause and the tick of its end. */
function interruption(status) {
  const autoLost = ["Auto was turned off", "warn", `Reason: ${status.auto_off}.`];
  if (!before) return !status.auto && status.auto_off && !DELIBERATE.includes(status.auto_off) ? autoLost : null;
  if (before.latched) return null; // somebody has read its reason, and released it
  if (status.since !== before.since) {
    const lost = discarded(status);
    return lost && !status.auto ? ["The robot stopped for a moment", "warn", `Reason: ${status.last_stop}. ${lost}`] : null;
  }
  return before.auto && !status.auto && !autoOff.pending ? autoLost : null;
}

/** Call it for each message. A notice lasts until the robot is set going again. */
export function recordNotices() {
  const status = safetyStatus();
  if (status?.latched) [before, ended] = [{ latched: true }, null];
  if (!status || status.stopped) return;
  const driven = valueOf("self", stock("drive/source"))?.name === "drive/teleop";
  const motion = ownMotion();
  const notice = interruption(status);
  if (notice) ended = notice;
  else if ((motion && motion !== before?.motion) || (driven && !before?.driven)) ended = null;
  before = { since: status.since, auto: status.auto, motion, driven };
}

/** An origin is as a recording names it. */
function nameOf(origin) {
  const [route, address = ""] = origin.split(" ");
  const host = address.replace(/:\d+$/, "");
  const names = { dashboard: `another page, at ${host}`, http: `HTTP, from ${host}`, mqtt: "MQTT", program: "the robot's own program" };
  return names[route] ?? `the gamepad ${origin}`;
}

/** Returns [title, tone, explanation] for each, the most pressing first. */
export function notices() {
  const free = safetyStatus()?.stopped === false;
  const others = [...new Set(world.others.map(nameOf))].sort();
  return [
    release.refusal && ["The release was refused", "bad", `Reason: ${release.refusal}.`],
    free && autoOn.refusal && ["Auto was refused", "warn", `Reason: ${autoOn.refusal}.`],
    free && others.length > 0 && ["Someone else is driving", "warn", `Commands come by ${others.join(" and ")}. The newest wins.`],
    free && ended,
    batteryNotice(),
  ].filter(Boolean);
}
