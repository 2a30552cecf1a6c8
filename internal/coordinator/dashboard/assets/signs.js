// The state's pill, and the banner that explains it.

import { frameAge } from "./age.js";
import { byId, setPill, setText } from "./dom.js";
import { link } from "./link.js";
import { notices, ownMotion } from "./notices.js";
import { autoOff, autoOn, safetyStatus, stop } from "./requests.js";
import { holders, world, writtenAt } from "./world.js";

/** What a robot that cannot be heard is known to have been doing. */
function lastKnown() {
  if (!world.status?.running) return "";
  const motion = ownMotion();
  if (motion) return `When last heard, the robot was on ${motion}, and it may still be moving.`;
  if (autoOn.pending) return "Auto was asked for, so the robot may be moving.";
  return world.others.length > 0 ? "Someone else was driving, and the robot may still be moving." : "";
}

const sentences = (...all) => all.filter(Boolean).join(" ");

/** A sign is [state, tone, explanation]. This returns one if the robot's present state is not known. */
function doubt() {
  const halt = [[stop, "Stop"], [autoOff, "Auto off"]].find(([request]) => request.isOverdue());
  if (halt && !(link.state === "live" && world.status.hung)) {
    return [`${halt[1]} not confirmed`, "bad", sentences(lastKnown(), "This page keeps trying; use the robot's own button or power switch.")];
  }
  const old = world.status && `The page is ${Math.round(frameAge() / 1000)} s behind, so these values are old.`;
  if (link.state === "connecting") return ["Connecting", "none"];
  if (link.state === "unauthorized") return ["Token refused", "bad", sentences(lastKnown(), "The robot has another token now. Reload the page to enter it.")];
  if (link.state === "offline") return ["Offline", "bad", sentences(lastKnown(), old, "Reconnecting…")];
  if (link.state === "stale") return ["Stale", lastKnown() ? "bad" : "warn", sentences(lastKnown(), old, "This page cannot drive.")];
  return null;
}

function verdict() {
  if (world.status.hung) return ["Hung", "bad", `The tick is stuck in ${world.status.hung}, so the motors are stopped and these values are old.`];
  if (!world.status.running) return ["Not ticking", "warn", "The coordinator is stopped, so the motors are too, and these values are old."];
  const status = safetyStatus();
  if (world.nowMs - writtenAt("self", "safety/status") > Math.max(1000, 3 * world.status.tick_rate_ms)) {
    return ["Stopped", "bad", "The system control/guard is not running."];
  }
  if (status.stopped) return ["Stopped", status.latched ? "bad" : "warn", `Reason: ${status.reason}.`];
  if (status.auto) return ["Auto", "busy"];
  const moving = holders("joint/command").some(([, command]) => command.move && command.velocity !== 0);
  if (moving) return ["Active", "busy"];
  return link.tooSlow() ? ["Slow link", "warn"] : ["Ready", "good"];
}

function slowness() {
  if (!link.tooSlow() || world.status.hung) return [];
  return [["The link is too slow to drive", "warn", "What you see is behind the robot. STOP and Auto off still work."]];
}

export function showSigns() {
  const unknown = doubt();
  const sign = unknown ?? verdict();
  const frozen = link.state === "live" && (world.status.hung || !world.status.running);
  document.body.dataset.link = frozen ? "frozen" : link.state;
  setPill(byId("state"), sign[0], sign[1]);

  const [first, ...rest] = (unknown ? [sign] : [sign, ...slowness(), ...notices()]).filter(([, , explanation]) => explanation);
  const [title, tone, explanation] = first ?? sign;
  byId("banner").hidden = !first;
  byId("banner").dataset.tone = tone;
  setText(byId("banner-title"), `${title}.`);
  setText(byId("banner-text"), sentences(explanation, ...rest.map(([more, , text]) => `${more}. ${text}`)));
}
