// Whether a value still holds. Its age cannot tell, since many are written only when they change.
// So a value is judged by its writer: does that run, does it succeed, and has it anything to go on?

import { link } from "./link.js";
import { stock } from "./stock.js";
import { offStateOf, RULES, systemNamed } from "./troubles.js";
import { holders, valueOf, world, writerOf, writtenAt } from "./world.js";

const YOUNG_MS = 1500;
const MISSED_READINGS = 3;

/** These count only while they are written again and again. */
const COMMANDS = ["drive/auto", "safety/request"];

const readings = new Map(); // by the JSON of [entity, component]: {at, interval}, in the robot's ms

/** Whether a component is written each time that a device measures it. A device's health is written when it changes. */
export const isReading = (component) => Boolean(systemNamed(writerOf(component))?.sensor) && component !== "device/health";

/** Learns how often each sensor reads. Call it for each message. */
export function recordReadings() {
  const before = new Map(readings);
  readings.clear();
  for (const component of [...world.components.keys()].filter(isReading)) {
    for (const [entity] of holders(component)) {
      const key = JSON.stringify([entity, component]);
      const at = writtenAt(entity, component);
      const last = before.get(key) ?? { at, interval: 0 };
      readings.set(key, at === last.at ? last : { at, interval: at - last.at });
    }
  }
}

/** Whether a value is stale on the robot, or the page's news of it is. */
export const isStale = (entity, component) => link.state !== "live" || whyStale(entity, component) !== "";

/** Says why a value may no longer hold on the robot, or returns "". Asked lists the components that wait for this answer. */
export function whyStale(entity, component, asked = []) {
  if (valueOf(entity, component) === undefined) return "no value";
  const peerLink = stock("peer/link");
  if (component !== peerLink && component.startsWith("peer/") && valueOf(entity, peerLink)?.online === false) return `${entity} is offline`;

  const writer = systemNamed(writerOf(component));
  if (!writer) return ""; // an input or a constant
  const [off] = offStateOf(writer) ?? [];
  if (off) return `${writer.name} ${off === "no worker" ? "has" : "is"} ${off}`;

  const age = world.nowMs - writtenAt(entity, component); // a slow link is not the writer's fault
  if (age <= Math.max(YOUNG_MS, MISSED_READINGS * world.status.tick_rate_ms)) return "";
  // Rules fail one by one, and the others' writes land.
  if (writer.stats.failing && writer.name !== RULES) return `${writer.name} is failing`;
  if (isReading(component)) return whyNoReading(entity, component, age);
  if (COMMANDS.some((name) => stock(name) === component) && age > (world.robot.drive?.timeout_ms ?? 0)) return "it has timed out";
  return whyStarved(entity, writer, [...asked, component]);
}

function whyNoReading(entity, component, age) {
  if (valueOf(entity, "device/health")?.state === "lost") return `${entity} is lost`;
  const interval = readings.get(JSON.stringify([entity, component]))?.interval ?? 0;
  return age > MISSED_READINGS * interval ? `no reading from ${entity}` : "";
}

/** A system that runs on every tick stands by what it last wrote. Any other waits for its inputs. */
function whyStarved(entity, writer, asked) {
  if (writer.on?.includes("clock")) return "";
  for (const { name, read_by: readers } of world.components.values()) {
    if (!readers.includes(writer.name) || writer.recalls?.includes(name) || asked.includes(name)) continue;
    asked.push(name); // so that each is followed once, however the graph loops
    const entities = valueOf(entity, name) === undefined ? holders(name).map(([id]) => id) : [entity];
    if (entities.length === 0 && isReading(name)) return `there is no ${name}`;
    const reason = entities.map((id) => whyStale(id, name, asked)).find(Boolean);
    if (reason) return reason;
  }
  return "";
}
