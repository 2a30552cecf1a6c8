// Which part of the floor the map shows. X points up the page and y to the left.

import { byId, color, setText } from "./dom.js";

const SMALLEST_FIT = 2.5; // m
const MARGIN = 1.15;
const ZOOM_STEP = 1.5;
const [SMALLEST_SCALE, LARGEST_SCALE] = [0.02, 2000]; // px in a metre
const SMALLEST_SQUARE = 36; // px
const DRAG_PX = 6; // the furthest that a click may move

let mode = "fit"; // fit shows everything, follow keeps the robot in the middle, and still does neither
let centre = { x: 0, y: 0 };
let scale = 100;
let bounds = null; // {x: [low, high], y}, of what fit has shown. It only grows, so that the map does not pulse.

const canvas = () => byId("map");
const withinLimits = (wanted) => Math.min(LARGEST_SCALE, Math.max(SMALLEST_SCALE, wanted));

export const pixelsPerMetre = () => scale;

export const viewCentre = () => centre;

/** Returns a function that gives the pixels at which a place is drawn. */
export function placer() {
  const { clientWidth: width, clientHeight: height } = canvas();
  return (point) => [width / 2 - (point.y - centre.y) * scale, height / 2 - (point.x - centre.x) * scale];
}

function placeUnder({ clientX, clientY }) {
  const box = canvas().getBoundingClientRect();
  return { x: centre.x + (box.top + box.height / 2 - clientY) / scale, y: centre.y + (box.left + box.width / 2 - clientX) / scale };
}

export function refit() {
  bounds = null;
}

function fit(points) {
  if (points.length === 0) return;
  bounds ??= { x: [Infinity, -Infinity], y: [Infinity, -Infinity] };
  const [[x, depth], [y, breadth]] = ["x", "y"].map((axis) => {
    const [low, high] = points.reduce(([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])], bounds[axis]);
    bounds[axis] = [low, high];
    return [(low + high) / 2, Math.max(SMALLEST_FIT, MARGIN * (high - low))];
  });
  centre = { x, y };
  scale = withinLimits(Math.min(canvas().clientHeight / depth, canvas().clientWidth / breadth));
}

/** Moves the view as its mode says. */
export function aim(pose, points) {
  if (mode === "fit") fit(points);
  else if (mode === "follow" && pose) centre = { x: pose.x, y: pose.y };
}

/** Moves the view just far enough to show a place. */
export function reveal(point) {
  const half = { x: canvas().clientHeight / 2 / MARGIN / scale, y: canvas().clientWidth / 2 / MARGIN / scale };
  const near = (axis) => Math.min(point[axis] + half[axis], Math.max(point[axis] - half[axis], centre[axis]));
  centre = { x: near("x"), y: near("y") };
}

/** Draws the grid, and shows the size of a square and the mode. */
export function drawViewport(pen, width, height) {
  const decade = 10 ** Math.floor(Math.log10(SMALLEST_SQUARE / scale));
  const metres = [1, 2, 5].map((n) => n * decade).find((m) => m * scale >= SMALLEST_SQUARE) ?? 10 * decade;
  const gap = metres * scale;
  const [originX, originY] = placer()({ x: 0, y: 0 });
  pen.strokeStyle = color("line");
  pen.beginPath();
  for (let x = originX % gap; x < width; x += gap) pen.rect(Math.round(x) + 0.5, -1, 0, height + 2);
  for (let y = originY % gap; y < height; y += gap) pen.rect(-1, Math.round(y) + 0.5, width + 2, 0);
  pen.stroke();
  byId("map-scale").style.width = `${gap}px`;
  setText(byId("map-scale"), `${Number(metres.toPrecision(1))} m`);
  for (const name of ["fit", "follow"]) byId(`map-${name}`).setAttribute("aria-pressed", mode === name);
}

/**
 * A mouse drags the map. A finger or a wheel never does, since those scroll the page, and
 * a browser makes no click of a touch that has scrolled.
 */
function listenToPointer(onChange, onTap) {
  let drag = null; // {clientX, clientY, grabbed, moved}
  canvas().addEventListener("pointerdown", (event) => {
    const { clientX, clientY, pointerType, button } = event;
    drag = pointerType === "mouse" && button === 0 ? { clientX, clientY, grabbed: placeUnder(event), moved: false } : null;
    if (drag) canvas().setPointerCapture(event.pointerId);
  });
  canvas().addEventListener("pointermove", (event) => {
    if (!drag || event.buttons !== 1) return;
    drag.moved ||= Math.hypot(event.clientX - drag.clientX, event.clientY - drag.clientY) > DRAG_PX;
    if (!drag.moved) return;
    const under = placeUnder(event);
    mode = "still";
    centre = { x: centre.x + drag.grabbed.x - under.x, y: centre.y + drag.grabbed.y - under.y };
    onChange();
  });
  canvas().addEventListener("click", (event) => {
    if (!drag?.moved) onTap(placeUnder(event));
    drag = null;
  });
}

/** Calls onChange when the user has moved the view, with true if that was to a mode, and onTap with the place of a click or a tap. */
export function startViewport(onChange, onTap) {
  const zoom = (factor) => {
    scale = withinLimits(scale * factor);
    if (mode === "fit") mode = "follow";
  };
  const toggle = (name) => {
    mode = mode === name ? "still" : name;
    refit();
  };
  const actions = { in: () => zoom(ZOOM_STEP), out: () => zoom(1 / ZOOM_STEP), fit: () => toggle("fit"), follow: () => toggle("follow") };
  for (const [name, act] of Object.entries(actions)) {
    byId(`map-${name}`).addEventListener("click", () => {
      act();
      onChange(name === "fit" || name === "follow");
    });
  }
  listenToPointer(onChange, onTap);
}
