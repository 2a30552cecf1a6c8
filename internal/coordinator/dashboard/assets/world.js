// The robot's state, as last heard.

import { frameAge } from "./age.js";

const MAX_LIST_FIELDS = 16;

export const world = {
  robot: null,
  status: null,
  /** The robot's time when it made the newest frame. */
  nowMs: 0,
  partial: false,
  systems: [],
  components: new Map(),
  /** In the order of their names: {entity_id, components, written}. A value that has not changed stays the same object. */
  entities: new Map(),
  /** Each camera's newest whole picture: {jpeg, atMs}, in base64 and the robot's time. */
  previews: new Map(),
  /** The origins of whoever else is driving. */
  others: [],
};

let unfinished = ""; // the pieces of the picture that is coming

/** Takes in a message, and reports whether the robot has restarted. */
export function absorb({ robot, graph, stats, frame, pieces = [] }) {
  const restarted = Boolean(robot && world.robot) && robot.run !== world.robot.run;
  if (robot) [world.robot, unfinished] = [robot, ""];
  if (graph) world.components = new Map(graph.components.map((c) => [c.name, c]));
  if (stats) world.systems = (graph?.systems ?? world.systems).map((system, i) => ({ ...system, stats: stats[i] }));
  if (frame.changes) applyChanges(frame.changes);
  for (const { camera, at_ms: atMs, jpeg, last } of pieces) {
    unfinished += jpeg;
    if (!last) continue;
    world.previews.set(camera, { jpeg: unfinished, atMs });
    unfinished = "";
  }
  Object.assign(world, { status: frame.status, nowMs: frame.now_ms, partial: frame.partial, others: frame.others ?? [] });
  return restarted;
}

function applyChanges({ first, written, removed = [] }) {
  if (first) Object.assign(world, { entities: new Map(), previews: new Map() });
  let grown = false;
  for (const { entity, component, tick, at_ms: atMs, by, value } of written) {
    if (!world.entities.has(entity)) world.entities.set(entity, { entity_id: entity, components: {}, written: {} });
    const held = world.entities.get(entity);
    grown ||= !(component in held.written);
    held.written[component] = { by: by ?? held.written[component]?.by, tick, atMs, get age_ms() { return ageAt(atMs); } };
    if (value !== undefined) held.components[component] = value;
  }
  for (const [entity, component] of removed) {
    const held = world.entities.get(entity);
    delete held.components[component];
    delete held.written[component];
    if (Object.keys(held.written).length === 0) world.entities.delete(entity);
  }
  if (grown) sortByName();
}

function sortByName() {
  const sorted = (entries) => [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
  world.entities = new Map(sorted(world.entities));
  for (const held of world.entities.values()) held.components = Object.fromEntries(sorted(Object.entries(held.components)));
}

export const valueOf = (entity, component) => world.entities.get(entity)?.components[component];

/** The robot's time at which a value was written. */
export const writtenAt = (entity, component) => world.entities.get(entity)?.written[component]?.atMs ?? -Infinity;

/** How many whole ms ago a time of the robot's was. It includes the frame's own age, so it grows while nothing is heard. */
export const ageAt = (atMs) => Math.round(Math.max(0, world.nowMs - atMs) + frameAge());

export const ageOf = (entity, component) => ageAt(writtenAt(entity, component));

export const writerOf = (component) => world.components.get(component)?.written_by ?? "";

export const unitOf = (component, path) => world.components.get(component)?.units[path] ?? "";

/** Returns [entity, value] for each entity that holds a component. */
export function holders(component) {
  return [...world.entities.keys()].map((id) => [id, valueOf(id, component)]).filter(([, value]) => value);
}

/** Yields [path, leaf] for the fields of a value. A long list ends in its length. */
export function* fieldsOf(value, path = "") {
  if (Array.isArray(value)) {
    for (const [i, item] of value.slice(0, MAX_LIST_FIELDS).entries()) yield* fieldsOf(item, `${path}[${i}]`);
    if (value.length === 0 || value.length > MAX_LIST_FIELDS) yield [`${path}.length`, value.length];
  } else if (value !== null && typeof value === "object") {
    for (const [key, inner] of Object.entries(value)) yield* fieldsOf(inner, path ? `${path}.${key}` : key);
  } else {
    yield [path, value];
  }
}
