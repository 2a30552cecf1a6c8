// The robot on the map: its outline, and what avoid holds it back for.

import { byId, color, setPill, setText } from "./dom.js";
import { beside, isPlace } from "./path.js";
import { safetyStatus } from "./requests.js";
import { valueOf, world } from "./world.js";

const ARROW = new Path2D("M0 -6L4 5L0 2.5L-4 5Z");
const POINTER = 26; // px from the outline, of the mark for a direction

const holdingBack = () => safetyStatus()?.holding_back ?? "";

export function showHolding() {
  const reason = holdingBack();
  byId("holding").hidden = !world.robot.surroundings?.avoids;
  setPill(byId("holding-sign"), reason ? "Holding back" : "Not holding back", reason ? "warn" : "none");
  setText(byId("holding-reason"), reason);
}

/** A pose that is old is drawn hollow. */
export function drawBody(pen, place, scale, pose, current) {
  const { radius = 0, polygon = null } = world.robot.surroundings ?? {};
  const outline = new Path2D();
  for (const corner of polygon ?? []) outline.lineTo(...place(beside(pose, ...corner)));
  if (!polygon) outline.arc(...place(pose), radius * scale, 0, 2 * Math.PI);
  outline.closePath();
  pen.save();
  Object.assign(pen, { fillStyle: color("card"), strokeStyle: color(current ? "text" : "muted"), lineWidth: 2, globalAlpha: 0.7 });
  pen.fill(outline);
  pen.globalAlpha = 1;
  pen.stroke(outline);
  pen.translate(...place(pose));
  pen.rotate(-pose.heading);
  pen.fillStyle = color(current ? "text" : "card");
  pen.fill(ARROW);
  pen.stroke(ARROW);
  pen.restore();
}

/** Rings the return that limits the speed. Where the way is only unseen, it marks the way that was asked for. */
export function drawHolding(pen, place, scale, pose) {
  if (!holdingBack()) return;
  const [verdict, wanted] = [valueOf("self", "avoid/verdict"), valueOf("self", "avoid/wanted")];
  Object.assign(pen, { strokeStyle: color("warn"), lineWidth: 3 });
  pen.beginPath();
  if (verdict?.obstacle && isPlace(verdict)) {
    pen.arc(...place(verdict), 9, 0, 2 * Math.PI);
  } else if (verdict?.reason && wanted) {
    const { radius, polygon } = world.robot.surroundings;
    const extent = Math.max(radius, ...(polygon ?? []).map((corner) => Math.hypot(...corner)));
    const middle = -Math.PI / 2 - pose.heading - Math.atan2(wanted.lateral, wanted.linear);
    const half = wanted.linear || wanted.lateral ? Math.PI / 6 : Math.PI; // turning on the spot goes all ways
    pen.arc(...place(pose), extent * scale + POINTER, middle - half, middle + half);
  }
  pen.stroke();
}
