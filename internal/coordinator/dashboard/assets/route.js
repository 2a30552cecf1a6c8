// The route on the map, its progress, and the controls under the map.

import { byId, color, element, setPill, setText, smallFont } from "./dom.js";
import { closeDraft, draft, MAX_POINTS } from "./draft.js";
import { fixed } from "./format.js";
import { advanceLaunch, endRoute, launchRoute, mayLaunch, otherMovers, takeBackLaunch } from "./launch.js";
import { isPlace } from "./path.js";
import { safetyStatus } from "./requests.js";
import { stock } from "./stock.js";
import { valueOf, world, writerOf } from "./world.js";

const SPEEDS = [0.125, 0.25, 0.5, 0.75, 1]; // as shares of drive.max_speed
const USUAL_SPEED = 0.25;
const LONGEST_ROUTE = 3800; // bytes of JSON that fit in one command
const MOST_NUMBERED = 30; // points; more are drawn as dots
const SETTLE_MS = 600; // for which a button that has just appeared ignores the rest of a double tap
const TONES = { following: "busy", waiting: "warn", done: "good", refused: "bad" };

let offer = { what: "", since: 0 }; // which button may start the robot: start, resume or none

const robotsRoute = () => world.robot.routing && valueOf("self", stock("drive/route"));
const progress = () => valueOf("self", stock("drive/progress"));
const offered = (what) => offer.what === what && performance.now() - offer.since > SETTLE_MS;

/** Returns the points of the route that the robot has, or none if they cannot be drawn. */
export function routePoints() {
  const points = robotsRoute()?.points;
  return Array.isArray(points) && points.every(isPlace) ? points : [];
}

export function startRoute(redraw) {
  const actions = {
    start: () => {
      const route = { points: [...draft.points], speed: Number(byId("route-speed").value), loop: byId("route-loop").checked };
      if (offered("start")) launchRoute(route, closeDraft);
    },
    resume: () => offered("resume") && launchRoute(robotsRoute()),
    cancel: takeBackLaunch,
    end: endRoute,
  };
  for (const [name, act] of Object.entries(actions)) {
    byId(`route-${name}`).addEventListener("click", () => {
      act();
      redraw();
    });
  }
}

function offerSpeeds() {
  const [choice, top] = [byId("route-speed"), world.robot.drive.max_speed];
  if (Number(choice.dataset.top) === top) return;
  choice.dataset.top = top;
  choice.replaceChildren(...SPEEDS.map((share) => {
    const speed = Number((share * top).toPrecision(2));
    return Object.assign(element("option", "", `${speed} m/s`), { value: speed, selected: share === USUAL_SPEED });
  }));
}

/** Says what a press of Start or Resume will do. */
function consequence(button) {
  const others = otherMovers().join(", ");
  if (safetyStatus()?.auto) return `Auto is on, so ${button} sets the robot off at once${others && `, unless ${others} is driving`}.`;
  if (others) return `Auto also lets ${others} move this robot, so ${button} only sends the route. Then turn Auto on yourself.`;
  return `${button} turns Auto on, and the robot sets off.`;
}

function describeProgress({ state, reason, next, distance, laps }) {
  const { length } = routePoints();
  if (state !== "following") return reason;
  const lap = robotsRoute()?.loop ? `, lap ${laps + 1}` : "";
  return `${fixed(distance, 2, "m")} to point ${next + 1}${length > 0 ? ` of ${length}` : ""}${lap}`;
}

function showProgress() {
  const now = progress();
  byId("route-progress").hidden = draft.open || !TONES[now?.state];
  if (byId("route-progress").hidden) return;
  setPill(byId("route-sign"), `Route ${now.state}`, TONES[now.state]);
  setText(byId("route-text"), describeProgress(now));
}

/** Located says that the robot's place on the map is current. */
export function showRoute(located) {
  const { routing } = world.robot;
  byId("route").hidden = !routing;
  if (!routing) return;
  advanceLaunch();
  showProgress();
  offerSpeeds();
  const writer = writerOf(stock("drive/route"));
  const ours = writer === "input";
  const resumable = ours && progress()?.state === "waiting" && routePoints().length > 0 && JSON.stringify(robotsRoute()).length <= LONGEST_ROUTE;
  const button = draft.open ? "start" : resumable && "resume";
  const what = (located && mayLaunch() && (!draft.open || draft.points.length > 0) && button) || "";
  if (what !== offer.what) offer = { what, since: performance.now() };

  byId("route-idle").hidden = draft.open || !ours;
  byId("route-drawing").hidden = !draft.open;
  byId("route-resume").hidden = !resumable;
  byId("route-end").hidden = !TONES[progress()?.state];
  for (const name of ["start", "resume"]) byId(`route-${name}`).disabled = !offered(name);
  for (const name of ["undo", "clear"]) byId(`route-${name}`).disabled = draft.points.length === 0;
  byId("map").classList.toggle("drawing", draft.open);
  byId("map").tabIndex = draft.open ? 0 : -1;
  setText(byId("route-count"), `${draft.points.length} of ${MAX_POINTS} points`);

  let hint = "";
  if (button) hint = consequence(draft.open ? "Start" : "Resume");
  else if (!ours && world.systems.some(({ name }) => name === writer)) hint = `${writer} gives this robot its routes, so none can be drawn here.`;
  else if (!ours) hint = `To draw a route here, list ${stock("drive/route")} under inputs in the config.`;
  setText(byId("route-hint"), hint);
}

function drawLine(pen, place, points, dashes) {
  pen.setLineDash(dashes);
  pen.beginPath();
  for (const point of points) pen.lineTo(...place(point));
  pen.stroke();
  pen.setLineDash([]);
}

/** The first so many points have been reached, and are filled. */
function drawRoute(pen, place, { points, loop, reached, ink }) {
  Object.assign(pen, { strokeStyle: color(ink), lineWidth: 2, font: smallFont(), textAlign: "center", textBaseline: "middle" });
  drawLine(pen, place, loop ? [...points, ...points.slice(0, 1)] : points, [7, 4]);
  const numbered = points.length <= MOST_NUMBERED;
  const [full, hollow] = [color(ink), color("card")];
  for (const [i, point] of points.entries()) {
    const [fill, text] = i < reached ? [full, hollow] : [hollow, full];
    pen.fillStyle = fill;
    pen.beginPath();
    pen.arc(...place(point), numbered ? 8 : 2.5, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    pen.fillStyle = text;
    if (numbered) pen.fillText(String(i + 1), ...place(point));
  }
}

/** Draws the robot's route and, over it, the one that is being drawn. A dotted line leads the robot to its next point. */
export function drawRoutes(pen, place, pose) {
  const leadTo = (point, ink) => {
    Object.assign(pen, { strokeStyle: color(ink), lineWidth: 2 });
    if (pose && point) drawLine(pen, place, [pose, point], [2, 4]);
  };
  const points = routePoints();
  if (points.length > 0) {
    const { state, next = 0 } = progress() ?? {};
    const ink = draft.open ? "muted" : "series-3";
    if (state !== "done") leadTo(points[next], ink);
    drawRoute(pen, place, { points, loop: robotsRoute().loop, reached: state === "done" ? points.length : next, ink });
  }
  if (!draft.open) return;
  leadTo(draft.points[0], "series-1");
  drawRoute(pen, place, { points: draft.points, loop: byId("route-loop").checked, reached: 0, ink: "series-1" });
  if (draft.cursor) {
    const [x, y] = place(draft.cursor);
    pen.strokeStyle = color("text");
    pen.stroke(new Path2D(`M${x - 12} ${y}h24M${x} ${y - 12}v24`));
  }
}
