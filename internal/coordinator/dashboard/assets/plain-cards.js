// A plain card for each reading that has no card of its own, and for what the user's systems export.

import { byId, element, setText, showFirst, showStale } from "./dom.js";
import { showFields } from "./fields.js";
import { duration } from "./format.js";
import { isReading, isStale, whyStale } from "./staleness.js";
import { stock } from "./stock.js";
import { ageOf, fieldsOf, holders, unitOf, valueOf, world } from "./world.js";

const MAX_CARDS = 12;
const MAX_FIELDS = 16;

/** Readings that another card or the header shows, as they are or as what is made from them. */
const SHOWN_ELSEWHERE = ["body/imu", "input/pad", "joint/state", "power/supply", "range/scan", "safety/hold", "vision/frame"];
const STOCK_FOLDERS = /^(avoid|behavior|body|device|drive|gnss|input|joint|peer|power|range|route|safety|vision)\//;

const seen = new Set(); // the JSON of [entity, component], for each card that is due

function componentsWithCards() {
  const all = [...world.components.values()];
  const measured = all.filter(({ name }) => isReading(name) && !SHOWN_ELSEWHERE.some((usual) => stock(usual) === name));
  const exported = all.filter(({ name, exported }) => exported && !isReading(name) && !STOCK_FOLDERS.test(name));
  return [...measured, ...exported].map(({ name }) => name);
}

/** A lost sensor's reading is withdrawn. Its card stays, to say so. */
function dueCards() {
  const devices = holders("device/health").map(([device]) => device);
  const due = componentsWithCards().flatMap((component) => {
    const lost = devices.filter((device) => seen.has(JSON.stringify([device, component])));
    const entities = new Set([...holders(component).map(([entity]) => entity), ...lost]);
    return [...entities].sort().map((entity) => JSON.stringify([entity, component]));
  });
  seen.clear();
  for (const key of due) seen.add(key);
  return due;
}

export function showPlainCards() {
  showFirst(byId("plain-cards"), dueCards().map((key) => [key]), MAX_CARDS, (key) => plainCard(...JSON.parse(key)),
    (count) => `At most ${MAX_CARDS} of these cards are shown. Values has the other ${count}.`);
}

function plainCard(entity, component) {
  const [fields, age, trouble] = [element("div", "field-grid live"), element("p", "hint"), element("p", "trouble")];
  const head = element("div", "card-head", element("h2", "", entity === "self" ? component : entity), element("span", "stale-sign"));
  const node = element("section", "card plain", head, fields, trouble, age);
  const update = () => {
    const [value, stale, ageMs] = [valueOf(entity, component), whyStale(entity, component), ageOf(entity, component)];
    // A time on the tick's clock means nothing to a reader, who has the age.
    const shown = value === undefined ? [] : [...fieldsOf(value)].filter(([path]) => !(path === "time" && unitOf(component, path) === "ns"));
    showFields(fields, entity, component, shown, MAX_FIELDS);
    showStale(node, isStale(entity, component), ageMs);
    setText(trouble, stale && (valueOf(entity, "device/health")?.error || stale));
    setText(age, value === undefined ? component : `${component} · ${duration(ageMs)} old`);
  };
  return { node, update };
}
