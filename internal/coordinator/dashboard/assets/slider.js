// A slider that never leaps. The browser's own follows a tap on its track, a scroll that begins on it, and Home
// and End. This one moves only by its thumb, dragged along the track, or by one small step for each arrow key.

import { element } from "./dom.js";
import { grip } from "./grip.js";

const SLACK_PX = { mouse: 2, finger: 10 }; // before a press shows which way it is going
const ASTRAY_PX = 48; // a finger this far off the track has become a scroll
const ARROWS = new Map([["ArrowRight", 1], ["ArrowUp", 1], ["ArrowLeft", -1], ["ArrowDown", -1]]);

/**
 * Returns {node, show({min, max, value, mark, locked})}. A value of null hides the thumb, and mark is a second
 * place to point out. Describe puts a value in words, and onMove is called with each that the user chooses.
 */
export function makeSlider({ label, step, describe, onMove }) {
  const [thumb, pointer] = [element("div", "thumb"), element("div", "mark")];
  const track = element("div", "track", pointer, thumb);
  const node = element("div", "slider", track);
  Object.assign(thumb, { role: "slider", tabIndex: 0, ariaLabel: label });
  let state = { min: 0, max: 1, value: null, locked: true };
  let dragging = false;
  let heldKey = null;

  const within = (value) => Math.min(state.max, Math.max(state.min, value));
  const place = (part, value) => {
    part.hidden = !Number.isFinite(value);
    if (!part.hidden) part.style.left = `${(100 * (within(value) - state.min)) / (state.max - state.min)}%`;
  };
  const draw = () => {
    place(thumb, state.value);
    const { min, max, value, locked } = state;
    Object.assign(thumb, { ariaValueMin: min, ariaValueMax: max, ariaValueNow: value, ariaValueText: describe(value), ariaDisabled: locked });
  };
  const choose = (wanted) => {
    const value = within(Math.round(100 * wanted) / 100);
    if (value === state.value) return;
    state.value = value;
    draw();
    onMove(value);
  };

  const letGo = grip(thumb, (event) => {
    if (state.locked) return null;
    const byMouse = event.pointerType === "mouse";
    const slack = byMouse ? SLACK_PX.mouse : SLACK_PX.finger;
    const [from, perPixel] = [within(state.value), (state.max - state.min) / track.clientWidth];
    let origin = null; // where the slack ran out, once the drag is known to go along the track
    dragging = true;
    const move = (right, down) => {
      if (origin === null && Math.hypot(right, down) <= slack) return;
      const along = origin === null ? Math.abs(right) > 2 * Math.abs(down) : byMouse || Math.abs(down) < ASTRAY_PX;
      if (along) {
        origin ??= Math.sign(right) * Math.min(slack, Math.abs(right));
        choose(from + (right - origin) * perPixel);
      } else if (!byMouse) {
        letGo();
      }
    };
    return { move, end: () => { dragging = false; } };
  });
  thumb.addEventListener("mousedown", (event) => event.preventDefault()); // only Tab gives it the arrow keys
  thumb.addEventListener("keydown", (event) => {
    if (!ARROWS.has(event.code) || event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat && !state.locked) heldKey = event.code;
    if (heldKey === event.code) choose(within(state.value) + ARROWS.get(event.code) * step);
  });
  for (const type of ["keyup", "blur"]) thumb.addEventListener(type, () => { heldKey = null; });

  const show = ({ mark, ...shown }) => {
    const locked = shown.locked || !Number.isFinite(shown.value);
    if (locked) { // whatever still holds it must press again
      letGo();
      heldKey = null;
    }
    if (!dragging) state = { ...shown, locked };
    place(pointer, mark);
    draw();
  };
  draw();
  return { node, show };
}
