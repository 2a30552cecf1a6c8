// The stick and the sideways bar. Each is taken by its knob, and the rest of it scrolls like any part of the page.
//
// A scroll may begin on the knob too. What tells them apart is that a scroll never stays put: the finger
// runs on and lifts. So a finger counts only once it has rested, on the knob or where it pushed it.

import { grip } from "./grip.js";

const REST_MS = 150;
const REST_PX = 6; // how far a resting finger may wander
const REACH = 2; // in the knob's travels; a finger that gets further without resting was scrolling

/**
 * Returns {pushed(), letGo()}. Pushed gives {right, ahead}, where 1 is the knob's full travel, or null.
 * A push ends in onLift if the finger comes off, and otherwise in onLost.
 */
export function makeStick(pad, { allowed, onLift, onLost }) {
  const knob = pad.querySelector(".knob");
  let push = null;
  const letGo = grip(knob, (event) => {
    if (!allowed()) return null;
    const travel = pad.clientWidth / 3;
    let latest = { right: 0, ahead: 0 };
    let rest = null; // {right, down, timer}: where the finger may be coming to rest
    const engage = () => {
      push = latest;
      knob.classList.add("held");
    };
    const restAt = (right, down) => {
      clearTimeout(rest?.timer);
      rest = { right, down, timer: setTimeout(engage, REST_MS) };
    };
    if (event.pointerType === "mouse") engage(); // it does not scroll by dragging
    else restAt(0, 0);
    const move = (right, down) => {
      latest = { right: right / travel, ahead: -down / travel };
      if (push) push = latest;
      else if (Math.hypot(right, down) > REACH * travel) letGo();
      else if (Math.hypot(right - rest.right, down - rest.down) > REST_PX) restAt(right, down);
    };
    const end = (lifted) => {
      clearTimeout(rest?.timer);
      const wasPushed = push !== null;
      push = null;
      knob.classList.remove("held");
      if (!wasPushed) return;
      if (lifted) onLift();
      else onLost();
    };
    return { move, end };
  });
  return { pushed: () => push, letGo };
}
