// The route that is being drawn. It exists only in this page, and nothing here sends anything.

import { byId, toast } from "./dom.js";
import { pixelsPerMetre, reveal, viewCentre } from "./viewport.js";

export const MAX_POINTS = 100; // which fit in one command

const ARROWS = new Map([["ArrowUp", [1, 0]], ["ArrowDown", [-1, 0]], ["ArrowLeft", [0, 1]], ["ArrowRight", [0, -1]]]);
const [STEP_PX, FINE_STEP_PX] = [16, 2];

export const draft = {
  open: false,
  points: [],
  cursor: null, // where Enter adds a point, once a key has been used
};

let redraw;

const toCentimetre = (metres) => Math.round(100 * metres) / 100;

export function addPoint({ x, y }) {
  if (!draft.open) return;
  if (draft.points.length < MAX_POINTS) draft.points.push({ x: toCentimetre(x), y: toCentimetre(y) });
  else toast(`A drawn route has at most ${MAX_POINTS} points.`);
  redraw();
}

export function closeDraft() {
  Object.assign(draft, { open: false, points: [], cursor: null });
}

/** After a restart the same numbers are other places on the floor. */
export function dropDraft() {
  if (draft.points.length > 0) toast("The robot has restarted and measures from a new place, so the route that you drew is gone.");
  closeDraft();
}

function moveCursor([ahead, left], pixels) {
  const from = draft.cursor ?? draft.points.at(-1) ?? viewCentre();
  const step = pixels / pixelsPerMetre();
  draft.cursor = { x: from.x + ahead * step, y: from.y + left * step };
  reveal(draft.cursor);
}

/** While a route is being drawn the arrows are the map's, wherever the focus is, and never drive. */
function hearKey(event) {
  if (!draft.open || byId("overview-page").hidden || event.metaKey || event.ctrlKey || event.altKey) return;
  const onMap = event.target === byId("map");
  if (ARROWS.has(event.code)) {
    if (event.target.matches?.("select")) return;
    byId("map").focus({ preventScroll: true });
    moveCursor(ARROWS.get(event.code), event.shiftKey ? FINE_STEP_PX : STEP_PX);
  } else if (onMap && event.key === "Enter") {
    if (draft.cursor && !event.repeat) addPoint(draft.cursor);
  } else if (onMap && event.key === "Backspace") {
    draft.points.pop();
  } else {
    return;
  }
  event.preventDefault();
  redraw();
}

export function startDraft(onChange) {
  redraw = onChange;
  const actions = {
    draw: () => { draft.open = true; },
    undo: () => draft.points.pop(),
    clear: () => { draft.points = []; },
    cancel: closeDraft,
  };
  for (const [name, act] of Object.entries(actions)) {
    byId(`route-${name}`).addEventListener("click", () => {
      act();
      redraw();
      byId(draft.open ? "map" : "route-draw").focus({ preventScroll: name !== "draw" });
    });
  }
  addEventListener("keydown", hearKey, { capture: true });
}
