// The stop button, its release and the Auto switch, and whether this page may ask for motion.

import { byId, toast } from "./dom.js";
import { link, post } from "./link.js";
import { recordNotices } from "./notices.js";
import { autoOff, autoOn, latched, release, safetyStatus, stop } from "./requests.js";
import { showSigns } from "./signs.js";
import { showVitals } from "./vitals.js";
import { world } from "./world.js";

const SECOND_TAP_MS = 700; // a press within this time of another may be the rest of a double tap
const TEXT_TYPES = ["text", "search", "password", "email", "url", "tel"];

let heldAt = -Infinity; // when Release or Start was last on the page, or a brief stop was heard of
let freeAt = -Infinity; // when Release was last absent
let autoAt = -Infinity; // when the Auto switch was last on
let lastStatus = null;

const isPast = (time) => performance.now() - time > SECOND_TAP_MS;
const isCurrent = () => link.state === "live" && !world.status.hung;

/** Whether this page may ask for motion. */
export function mayMove() {
  return isCurrent() && !link.tooSlow() && !stop.pending && isPast(heldAt) && world.status.running && safetyStatus()?.stopped === false;
}

const mayRelease = () => !stop.pending && isPast(stop.pressedAt) && isPast(freeAt);
const mayTurnAutoOn = () => mayMove() && !autoOff.pending && isPast(autoOff.pressedAt) && isPast(autoAt);

/** Without a live link it may be, whatever was last heard. */
const autoMayBeOn = () => Boolean(safetyStatus()?.auto) || autoOn.pending || (Boolean(world.status) && link.state !== "live");

/** Calls onStop at the press, without waiting for the robot. */
export function startSafety(onStop) {
  const pressStop = () => {
    stop.press();
    release.end();
    autoOn.end();
    onStop();
  };
  byId("stop").addEventListener("pointerdown", pressStop);
  byId("stop").addEventListener("click", (event) => {
    if (event.detail === 0) pressStop(); // from a key or a screen reader
  });
  listenToStopKeys(pressStop);
  byId("release").addEventListener("click", () => {
    if (mayRelease()) release.ask();
  });
  byId("start").addEventListener("click", () => post("coordinator/start", {}).catch((error) => toast(error.message)));
  byId("auto").addEventListener("click", (event) => {
    event.preventDefault(); // the switch shows what the robot does, not what was asked
    if (autoMayBeOn()) {
      autoOff.press();
      autoOn.end();
    } else if (mayTurnAutoOn()) {
      autoOn.ask();
    }
  });
}

/** These listen before any control does, so that none can swallow a stop. */
function listenToStopKeys(pressStop) {
  const takesText = (target) => !target.readOnly &&
    (target.isContentEditable || target.localName === "textarea" || (target.localName === "input" && TEXT_TYPES.includes(target.type)));
  const isStopKey = (event) => event.key === "Escape" || (event.key === " " && !takesText(event.target));
  addEventListener("keydown", (event) => {
    if (!isStopKey(event)) return;
    event.preventDefault();
    if (!event.repeat) pressStop();
  }, { capture: true });
  addEventListener("keyup", (event) => {
    if (isStopKey(event)) event.preventDefault(); // or it would click a focused Release
  }, { capture: true });
}

/** Call it for each message. A link that is too slow has a sign of its own, and is not told again for each command. */
export function hearSafety({ refusals = [] }) {
  for (const { component, reason, late } of refusals) {
    const asked = [release, autoOn].find((permission) => permission.component === component && permission.pending);
    if (asked) asked.end(late ? "the link is too slow" : reason);
    else if (!late) toast(`Refused: ${reason}.`);
  }
  // A stop that came and went between two frames must end the driving too.
  if (lastStatus?.stopped === false && lastStatus.since !== safetyStatus()?.since) heldAt = performance.now();
  lastStatus = safetyStatus();
  recordNotices();
}

export function showSafety() {
  for (const request of [stop, autoOff, release, autoOn]) request.follow();
  const releasable = isCurrent() && world.status.running && latched();
  const startable = isCurrent() && !world.status.running;
  // Each is noted once more as it ends, since that is when the page changes under a finger.
  if (releasable || startable || !byId("release").hidden || !byId("start").hidden) heldAt = performance.now();
  if (byId("release").hidden) freeAt = performance.now();
  if (byId("auto").checked) autoAt = performance.now();
  byId("release").hidden = !releasable;
  byId("release").disabled = !mayRelease();
  byId("start").hidden = !startable;
  byId("auto").checked = Boolean(safetyStatus()?.auto);
  byId("auto").disabled = !autoMayBeOn() && !mayTurnAutoOn();
  showSigns();
  if (world.status) showVitals();
}
