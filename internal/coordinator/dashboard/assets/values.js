// Every value in the world, with its writer and its age.

import { byId, cell, element, matcherOf, setText, showList } from "./dom.js";
import { showFields } from "./fields.js";
import { duration } from "./format.js";
import { whyStale } from "./staleness.js";
import { ageOf, fieldsOf, world, writerOf } from "./world.js";

const MAX_ROWS = 300;
const MAX_FIELDS = 48;

/** Returns a row for each value that the filter finds: with all its fields if it is found by its names, or else with those found. */
function findRows() {
  const matches = matcherOf(byId("filter"));
  return [...world.entities].flatMap(([entity, { components }]) => Object.entries(components).flatMap(([component, value]) => {
    const names = `${entity} ${component} ${writerOf(component)}`;
    const fields = [...fieldsOf(value)].filter(([path]) => matches(`${names} ${path}`));
    return fields.length > 0 || matches(names) ? [[JSON.stringify([entity, component]), fields]] : [];
  }));
}

function hintFor(rows) {
  if (world.partial || rows.length > MAX_ROWS) return "This is only part of a large world: cognet get prints all of it.";
  return rows.length === 0 ? "No entity, component, writer or field has that name." : "Choose a number to plot it on the overview.";
}

export function showValues() {
  const rows = findRows();
  setText(byId("values-hint"), hintFor(rows));
  showList(byId("value-rows"), rows.slice(0, MAX_ROWS), valueRow);
}

function valueRow(key) {
  const [entity, component] = JSON.parse(key);
  const [buttons, sign] = [element("div", "field-grid live"), element("p", "stale-sign")];
  const [writer, age] = [cell("Written by"), cell("Age", "number hint")];
  const node = element("tr", "", element("td", "name", entity), element("td", "", component), element("td", "fields", buttons, sign), writer, age);
  const update = (fields) => {
    const stale = whyStale(entity, component);
    node.classList.toggle("stale", Boolean(stale));
    setText(sign, stale && `Stale: ${stale}`);
    showFields(buttons, entity, component, fields, MAX_FIELDS);
    setText(writer, writerOf(component));
    setText(age, duration(ageOf(entity, component)));
  };
  return { node, update };
}
