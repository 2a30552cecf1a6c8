// The map: the floor from above, in the odometry frame.

import { drawBody, drawHolding, showHolding } from "./body.js";
import { byId, penFor, setText, showAge, showFigures } from "./dom.js";
import { addPoint, draft, dropDraft, startDraft } from "./draft.js";
import { degrees, fixed } from "./format.js";
import { breakPath, clearPath, distance, drawPath, latestPose, pathPoints, poseAge, recordPath } from "./path.js";
import { drawRoutes, routePoints, showRoute, startRoute } from "./route.js";
import { advanceLaunch, cancelLaunch } from "./launch.js";
import { drawSight, look, OLDEST_MS, silentSensors } from "./scan.js";
import { aim, drawViewport, pixelsPerMetre, placer, refit, startViewport } from "./viewport.js";
import { valueOf, world, writerOf } from "./world.js";

const FITTED_SIGHT = 4; // m; a far return would shrink the robot to a dot
const NO_SIGHT = { returns: [], unseen: [], beams: [] };

let run = null; // of the robot, whose odometry frame all that is drawn belongs to

/** The speed over the ground, which is negative in reverse. */
const speedOf = (twist) => twist && Math.hypot(twist.linear, twist.lateral) * (twist.linear < 0 ? -1 : 1);

function clearMap() {
  clearPath();
  refit();
}

export function startMap() {
  startViewport((toMode) => showMap(toMode), addPoint);
  startDraft(() => showMap());
  startRoute(() => showMap());
  byId("clear-path").addEventListener("click", () => {
    clearMap();
    showMap();
  });
}

/** Takes each message in, whichever tab is shown. The first of each connection introduces the robot. */
export function recordMap(message) {
  if (world.robot.run !== run) {
    run = world.robot.run;
    clearMap();
    dropDraft();
  }
  if (message.robot) {
    breakPath();
    cancelLaunch();
  }
  recordPath();
  advanceLaunch();
}

/** The view stands still under the finger while a route is being drawn, unless the user asks it to move. */
export function showMap(asked = false) {
  byId("path-card").hidden = !writerOf("body/pose") && !world.robot.surroundings;
  if (byId("path-card").hidden) return;
  const pose = latestPose();
  const current = pose !== null && poseAge() <= OLDEST_MS;
  showAge(byId("path-card"), pose ? poseAge() : Infinity, OLDEST_MS);
  showWords(pose);
  showHolding();
  showRoute(current);

  const { pen, width, height } = penFor(byId("map"));
  if (!pen) return;
  const sight = current ? look() : NO_SIGHT; // without a pose, what is seen cannot be placed
  if (asked || !draft.open) {
    const near = sight.returns.filter((point) => distance(point, pose) < FITTED_SIGHT);
    aim(pose, [...(pose ? [pose] : []), ...pathPoints(), ...routePoints(), ...near]);
  }
  const [place, scale] = [placer(), pixelsPerMetre()];
  drawViewport(pen, width, height);
  pen.lineJoin = "round";
  drawSight(pen, place, scale, sight);
  drawPath(pen, place);
  drawRoutes(pen, place, pose);
  if (pose) drawBody(pen, place, scale, pose, current);
  if (current) drawHolding(pen, place, scale, pose);
}

function showWords(pose) {
  byId("pose").hidden = !writerOf("body/pose");
  showFigures(byId("pose"), [
    ["x", fixed(pose?.x, 2, "m")], ["y", fixed(pose?.y, 2, "m")],
    ["Heading", degrees(pose?.heading)], ["Command", fixed(speedOf(valueOf("self", "drive/twist")), 2, "m/s")],
  ]);
  const silent = silentSensors();
  setText(byId("map-silent"), silent.length > 0 ? `No current reading from ${silent.join(", ")}` : "");
}
