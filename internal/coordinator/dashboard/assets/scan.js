// What the lidars and range sensors see, placed on the map.

import { color } from "./dom.js";
import { beside, poseAt } from "./path.js";
import { stock } from "./stock.js";
import { ageOf, valueOf, world, writtenAt } from "./world.js";

export const OLDEST_MS = 1500; // an older reading or pose is not drawn as live
const UNSEEN_RAY = 1; // m
const NARROWEST_BEAM = 0.06; // rad, so that a laser's shows

const surroundings = () => world.robot.surroundings ?? { lidars: [], range_sensors: [] };

/** Returns each sensor's mount, with its reading unless that is old or missing. */
function withReadings(mounts, component) {
  return mounts.map((mount) => {
    const current = ageOf(mount.name, component) <= OLDEST_MS;
    return { ...mount, reading: current ? valueOf(mount.name, component) : null, writtenMs: writtenAt(mount.name, component) };
  });
}

const lidars = () => withReadings(surroundings().lidars, stock("range/scan"));
const rangeSensors = () => withReadings(surroundings().range_sensors, stock("range/distance"));

/** Names the sensors of which nothing current is known. */
export const silentSensors = () => [...lidars(), ...rangeSensors()].filter(({ reading }) => !reading).map(({ name }) => name);

/** Returns where a sensor was, and which way it looked, when it measured. The robot may have moved on since. */
function eyeOf(sensor, measuredNs, angle = 0) {
  const pose = poseAt(measuredNs > 0 ? measuredNs / 1e6 : sensor.writtenMs);
  return { ...beside(pose, sensor.x, sensor.y), heading: pose.heading + sensor.yaw + angle };
}

/** Returns the lidars' returns, the rays that they cannot see along, and the range sensors' beams. */
export function look() {
  const sight = { returns: [], unseen: [], beams: [] };
  for (const lidar of lidars()) {
    const { ranges = [], angle_min: first, angle_step: step, time, time_step: timeStep } = lidar.reading ?? {};
    for (const [i, range] of ranges.entries()) {
      const eye = eyeOf(lidar, time && time + i * timeStep, first + i * step);
      // An invalid range is null, and no return is "Infinity".
      if (!(Number(range) > 0)) sight.unseen.push([eye, beside(eye, UNSEEN_RAY)]);
      else if (Number.isFinite(range)) sight.returns.push(beside(eye, range));
    }
  }
  for (const sensor of rangeSensors()) {
    if (sensor.reading) sight.beams.push({ ...sensor.reading, eye: eyeOf(sensor, sensor.reading.time) });
  }
  return sight;
}

export function drawSight(pen, place, scale, { returns, unseen, beams }) {
  const [dots, rays] = [new Path2D(), new Path2D()];
  for (const [from, to] of unseen) {
    rays.moveTo(...place(from));
    rays.lineTo(...place(to));
  }
  for (const [x, y] of returns.map(place)) dots.rect(x - 1.5, y - 1.5, 3, 3);
  Object.assign(pen, { strokeStyle: color("muted"), fillStyle: color("series-2"), lineWidth: 1, globalAlpha: 0.25 });
  pen.stroke(rays);
  pen.globalAlpha = 1;
  pen.fill(dots);
  for (const beam of beams) drawBeam(pen, place, scale, beam);
}

/** A beam is a wedge, which is grey if its reading is invalid, and ends in an arc if it meets something. */
function drawBeam(pen, place, scale, { eye, distance, spread, range_max: reach, contact }) {
  const met = Number.isFinite(distance);
  const ink = color(distance === null ? "muted" : "series-2");
  const length = contact ? 5 : scale * (met ? Math.max(0, distance) : Math.min(reach || UNSEEN_RAY, UNSEEN_RAY));
  const half = contact ? Math.PI : Math.max(spread, NARROWEST_BEAM) / 2;
  const middle = -Math.PI / 2 - eye.heading; // a canvas counts clockwise from the right
  const arc = new Path2D();
  arc.arc(...place(eye), length, middle - half, middle + half);
  const wedge = new Path2D(arc);
  wedge.lineTo(...place(eye));
  Object.assign(pen, { fillStyle: ink, strokeStyle: ink, lineWidth: 3, globalAlpha: 0.16 });
  pen.fill(wedge);
  pen.globalAlpha = 1;
  if (met) pen.stroke(arc);
}
