// Where the robot has been since the page was opened, in the odometry frame.

import { color } from "./dom.js";
import { ageOf, valueOf, world, writerOf, writtenAt } from "./world.js";

const MAX_POINTS = 5000;
const STEP = 0.005; // m between points
const LONGEST_GAP_MS = 1000; // between two poses, beyond which the way from one to the other is unknown
const RECENT_POSES = 30; // enough to place a scan that is not yet old
const ORIGIN = { x: 0, y: 0, heading: 0 };

let trail = []; // {x, y, joined}; a point is joined to the one before it only if that way was driven
let recent = []; // {x, y, heading, ms}, oldest first, with no gap among them

export const isPlace = (point) => Number.isFinite(point?.x) && Number.isFinite(point.y);

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Returns where something is that lies some metres ahead of a pose and to its left. */
export function beside({ x, y, heading }, ahead, left = 0) {
  const [sin, cos] = [Math.sin(heading), Math.cos(heading)];
  return { x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos, heading };
}

/** Returns the latest pose, or null. A robot that has no odometry stands at the origin. */
export function latestPose() {
  if (!writerOf("body/pose")) return ORIGIN;
  const pose = valueOf("self", "body/pose");
  return isPlace(pose) && Number.isFinite(pose.heading) ? pose : null;
}

export const poseAge = () => (writerOf("body/pose") ? ageOf("self", "body/pose") : 0);

/** Returns the pose at a recent time on the robot's clock, or the nearest that is known. */
export function poseAt(ms) {
  const next = recent.findIndex((pose) => pose.ms >= ms);
  if (next <= 0) return recent.at(next) ?? latestPose();
  const [from, to] = [recent[next - 1], recent[next]];
  const share = (ms - from.ms) / (to.ms - from.ms);
  const turn = Math.atan2(Math.sin(to.heading - from.heading), Math.cos(to.heading - from.heading));
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), heading: from.heading + share * turn };
}

/** Makes the next pose begin a new line. */
export function breakPath() {
  recent = [];
}

export function clearPath() {
  trail = [];
  breakPath();
}

/** Whether the robot can have driven from one pose to the next, and in about a straight line. */
function follows(from, to) {
  const fastest = 2 * (world.robot.drive?.max_speed ?? 2); // wheels overshoot, and a robot may be pushed
  const gap = to.ms - from.ms;
  return gap <= LONGEST_GAP_MS + world.status.tick_rate_ms && distance(from, to) <= 0.05 + (fastest * gap) / 1000;
}

export function recordPath() {
  const pose = writerOf("body/pose") && latestPose();
  if (!pose) {
    breakPath();
    return;
  }
  const now = { ...pose, ms: writtenAt("self", "body/pose") };
  const joined = recent.length > 0 && follows(recent.at(-1), now);
  recent = [...(joined ? recent.slice(1 - RECENT_POSES) : []), now];
  const last = trail.at(-1);
  if (!last || distance(last, now) > STEP) trail.push({ x: now.x, y: now.y, joined });
  if (trail.length > MAX_POINTS) trail.shift();
}

export const pathPoints = () => trail;

export function drawPath(pen, place) {
  if (trail.length === 0) return;
  Object.assign(pen, { strokeStyle: color("accent"), fillStyle: color("card"), lineWidth: 2.5 });
  pen.beginPath();
  for (const point of trail) {
    if (point.joined) pen.lineTo(...place(point));
    else pen.moveTo(...place(point));
  }
  pen.stroke();
  pen.beginPath();
  pen.arc(...place(trail[0]), 4, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}
