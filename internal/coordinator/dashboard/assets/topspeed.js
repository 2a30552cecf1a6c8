// The Top speed slider, which the browser remembers for each robot.

import { byId, setText } from "./dom.js";
import { fixed } from "./format.js";
import { makeSlider } from "./slider.js";
import { world } from "./world.js";

const [LEAST, USUAL] = [0.1, 0.5]; // shares of drive.max_speed

let chosen = null; // {share, speed}; speed is in m/s
let slider = null;

// A speed that was chosen for the simulator was not chosen for the real robot.
const storageKey = () => `cognet.top-speed.v1.${world.robot.name}${world.robot.simulated ? ".simulated" : ""}`;
const choice = (share) => ({ share, speed: share * world.robot.drive.max_speed });
const describe = (share) => fixed(share * world.robot.drive.max_speed, 2, "m/s");

function recall() {
  let text = null;
  try {
    text = localStorage.getItem(storageKey());
    const { share, speed } = JSON.parse(text);
    if (share > 0 && share <= 1 && speed > 0) return { share, speed };
  } catch {
    // Nothing is stored, or it cannot be read.
  }
  return choice(text === null ? USUAL : LEAST);
}

function choose(share) {
  chosen = choice(share);
  showTopSpeed();
  try {
    localStorage.setItem(storageKey(), JSON.stringify(chosen));
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
}

/** The share of the drive's limits to use. If drive.max_speed has been raised, it is still no faster than was chosen. */
export function topSpeed() {
  chosen ??= recall();
  return Math.min(chosen.share, chosen.speed / world.robot.drive.max_speed);
}

export function showTopSpeed() {
  if (!slider) {
    slider = makeSlider({ label: "Top speed", step: 0.05, describe, onMove: choose });
    byId("limit").append(slider.node);
  }
  slider.show({ min: LEAST, max: 1, value: topSpeed(), locked: false });
  setText(byId("limit-text"), describe(topSpeed()));
}
