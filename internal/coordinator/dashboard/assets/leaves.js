// What one field of a value holds, as fieldsOf names it.

import { NOT_FINITE } from "./format.js";
import { isPlaceholder } from "./stock.js";
import { valueOf, world } from "./world.js";

/** Returns null for a field that is absent, or that says only that nothing was measured. */
export function leafAt(entity, component, path) {
  const value = valueOf(entity, component);
  if (value === undefined || isPlaceholder(component, path, value)) return null;
  return (path.match(/[^.[\]]+/g) ?? []).reduce((inner, step) => inner?.[step], value) ?? null;
}

/** Tells text from a number that is spelt out, as "Infinity" is. */
export function isText(component, path, leaf) {
  if (typeof leaf !== "string") return false;
  return !NOT_FINITE.has(leaf) || Boolean(world.components.get(component)?.fields.some(([name, kind]) => name === path && kind === "text"));
}
