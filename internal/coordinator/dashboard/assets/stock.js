// What the page knows of cognet's own components.

import { world } from "./world.js";

/** The name of a stock component on this robot. Where a user's own has the usual one, ours stands aside. */
export const stock = (name) => world.robot?.stock_names[name] ?? name;

const hasNoMag = ({ mag }) => mag.x === 0 && mag.y === 0 && mag.z === 0;

/** By component, the fields that hold a number in place of "not measured": a test of the whole value for each. */
const PLACEHOLDERS = {
  "power/battery": { voltage: (v) => v.voltage === 0, fraction: (v) => v.voltage === 0 },
  "joint/state": { voltage: (v) => v.voltage === 0, temperature: (v) => v.temperature === 0, top_speed: (v) => v.top_speed === 0 },
  "body/imu": { "mag.x": hasNoMag, "mag.y": hasNoMag, "mag.z": hasNoMag, temperature: (v) => v.temperature === 0 },
  "gnss/fix": { satellites: (v) => v.satellites < 0 },
  "range/distance": { range_max: (v) => v.range_max === 0 },
  "range/scan": { range_max: (v) => v.range_max === 0 },
};

/** Whether a field of a value says only that nothing was measured. */
export function isPlaceholder(component, path, value) {
  const usual = Object.keys(PLACEHOLDERS).find((name) => Object.hasOwn(PLACEHOLDERS[name], path) && stock(name) === component);
  return Boolean(usual && PLACEHOLDERS[usual][path](value));
}
