// A value's fields, as buttons that plot them.

import { element, setText, showFirst } from "./dom.js";
import { quantity } from "./format.js";
import { isText, leafAt } from "./leaves.js";
import { isPlotted, togglePlot } from "./plots.js";
import { unitOf } from "./world.js";

const MAX_TEXT = 160;
const LONG_TEXT = 16; // longer text has a line to itself

/** Shows the first few of the [path, leaf] of a value, and says how many more there are. */
export function showFields(parent, entity, component, fields, limit) {
  showFirst(parent, fields, limit, (path) => fieldButton([entity, component, path]));
}

function fieldButton(field) {
  const [, component, path] = field;
  const text = element("b");
  const node = element("button", "field", path, text);
  node.addEventListener("click", () => togglePlot(field));
  const update = (leaf) => {
    node.hidden = leaf === "";
    node.disabled = isText(component, path, leaf);
    node.classList.toggle("long", node.disabled && leaf.length > LONG_TEXT);
    node.setAttribute("aria-pressed", isPlotted(field));
    if (node.disabled) setText(text, leaf.length > MAX_TEXT ? `${leaf.slice(0, MAX_TEXT)}…` : leaf);
    else if (typeof leaf === "boolean") setText(text, String(leaf));
    else setText(text, quantity(leafAt(...field), unitOf(component, path)));
  };
  return { node, update };
}
