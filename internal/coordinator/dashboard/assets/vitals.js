// The figures in the header: the battery and the tick.

import { byId, showFigures } from "./dom.js";
import { duration, fixed } from "./format.js";
import { valueOf, world, writtenAt } from "./world.js";

const LOW = 0.2; // of a full charge
const RECOVERED = 0.3; // since the voltage rises whenever the motors rest
const READING_LASTS_MS = 3000;

let low = false;

/** Returns the battery, or null if there is no reading. A controller that reports none gives zero volts. */
function reading() {
  const battery = valueOf("self", "power/battery");
  const isRecent = !world.status.running || world.status.hung || world.nowMs - writtenAt("self", "power/battery") < READING_LASTS_MS;
  return battery?.voltage > 0 && isRecent ? battery : null;
}

/** With a warning, the fraction is only a guess. */
function isLow(battery) {
  if (battery) low = !battery.warning && battery.fraction < (low ? RECOVERED : LOW);
  return Boolean(battery) && low;
}

/** A flat battery needs none, since it stops the robot and is the reason given. */
export function batteryNotice() {
  const battery = reading();
  return isLow(battery) && !battery.flat ? ["The battery is low", "warn", "Charge it soon: the robot stops when it is flat."] : null;
}

function batteryFigure() {
  const battery = reading();
  if (!battery) return ["Battery", "No reading", "warn"];
  const charge = battery.warning ? "" : ` · ${fixed(100 * battery.fraction, 0)}%`;
  const tone = isLow(battery) ? "warn" : "";
  return ["Battery", fixed(battery.voltage, 1, "V") + charge, battery.flat ? "bad" : tone];
}

export function showVitals() {
  const { avg_tick_time_ms: took, tick_rate_ms: period, overruns } = world.status;
  const figures = [["Tick", `${duration(took)} of ${duration(period)}`], ["Overruns", String(overruns)]];
  if (valueOf("self", "power/battery")) figures.unshift(batteryFigure());
  showFigures(byId("vitals"), figures);
}
