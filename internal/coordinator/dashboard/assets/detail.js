// The panel beside the graph, which describes one system or one component, and the search that leads to it.

import { byId, element, matcherOf, setText, showList } from "./dom.js";
import { errorOf, systemNamed } from "./troubles.js";
import { holders, unitOf, world } from "./world.js";

const MAX_MATCHES = 24;
const MAX_HOLDERS = 12;

/** What the panel describes. Kind is system or component; a writer from outside, such as input, counts as a system. */
export const chosen = { kind: "system", name: "control/guard" };

let described = null; // what the panel was last built from

/** Describes something. With visit it also takes the reader there, who may be on a keyboard or a small screen. */
export function choose(kind, name, visit) {
  Object.assign(chosen, { kind, name });
  showDetail();
  if (visit) byId("detail").querySelector("h3").focus();
}

function linkTo(kind, name) {
  const node = element("button", "link", name);
  node.addEventListener("click", () => choose(kind, name, true));
  return node;
}

// A section is [title, rows], and a row [name, note, kind]. With a kind, its name leads on.

function systemSections(name) {
  const components = [...world.components.values()];
  const readers = (c) => c.read_by.filter((reader) => reader !== name).join(", ");
  const reads = components.filter((c) => c.read_by.includes(name) && c.written_by !== name);
  return [
    ["Reads", reads.map((c) => [c.name, c.written_by ? `from ${c.written_by}` : "not written", "component"])],
    ["Writes", components.filter((c) => c.written_by === name).map((c) => [c.name, readers(c) && `to ${readers(c)}`, "component"])],
  ];
}

function componentSections(name) {
  const { written_by: writer, read_by: readers = [], fields = [] } = world.components.get(name) ?? {};
  return [
    ["Written by", [writer ? [writer, "", "system"] : ["nothing", ""]]],
    ["Read by", readers.length > 0 ? readers.map((reader) => [reader, "", "system"]) : [["no system", ""]]],
    ["Fields", fields.map(([path, kind]) => [path, [kind, unitOf(name, path)].filter(Boolean).join(", ")])],
  ];
}

function heldBy(component) {
  const entities = holders(component).map(([entity]) => entity);
  const more = entities.length > MAX_HOLDERS ? ` and ${entities.length - MAX_HOLDERS} more` : "";
  return `A component, held by ${entities.slice(0, MAX_HOLDERS).join(", ") || "no entity"}${more}.`;
}

/** Builds the panel anew only when its links change, so that the focus stays on them. */
export function showDetail() {
  const { kind, name } = chosen;
  const panel = byId("detail");
  const sections = (kind === "system" ? systemSections(name) : componentSections(name)).filter(([, rows]) => rows.length > 0);
  const contents = JSON.stringify([kind, name, sections]);
  if (contents !== described) {
    described = contents;
    const item = ([text, note, leadsTo]) => element("li", "", element("span", "name", leadsTo ? linkTo(leadsTo, text) : text), element("span", "hint", note));
    panel.replaceChildren(
      Object.assign(element("h3", "", name), { tabIndex: -1 }), element("p", "hint"), element("p", "trouble"),
      ...sections.flatMap(([title, rows]) => [element("h4", "", title), element("ul", "rows", ...rows.map(item))]),
    );
  }
  const system = kind === "system" ? systemNamed(name) : undefined;
  setText(panel.querySelector("p.hint"), kind === "system" ? system?.description ?? "" : heldBy(name));
  setText(panel.querySelector("p.trouble"), system ? errorOf(system) : "");
}

/** Returns [kind, name] for what the search finds: first by name, then components by their fields. */
function findMatches() {
  if (byId("look-up").value.trim() === "") return [];
  const matches = matcherOf(byId("look-up"));
  const components = [...world.components.values()];
  const byField = components.filter(({ name, fields }) => !matches(name) && fields.some(([path]) => matches(`${name} ${path}`)));
  return [
    ...components.filter(({ name }) => matches(name)).map(({ name }) => ["component", name]),
    ...world.systems.filter(({ name }) => matches(name)).map(({ name }) => ["system", name]),
    ...byField.map(({ name }) => ["component", name]),
  ];
}

export function showMatches() {
  const found = findMatches();
  const entries = found.slice(0, MAX_MATCHES).map((match) => [JSON.stringify(match)]);
  if (found.length > MAX_MATCHES) entries.push([null, `and ${found.length - MAX_MATCHES} more`]);
  if (found.length === 0 && byId("look-up").value.trim() !== "") entries.push([null, "No component, field or system has that name."]);
  showList(byId("matches"), entries, (key) => {
    const [kind, name] = JSON.parse(key) ?? [];
    const note = element("span", "hint");
    return { node: kind ? element("span", "", linkTo(kind, name), " ", note) : note, update: (text) => setText(note, text ?? kind) };
  });
}

byId("look-up").addEventListener("input", showMatches);
byId("look-up").addEventListener("keydown", (event) => {
  const [first] = event.key === "Enter" ? findMatches() : [];
  if (first) choose(...first, true);
});
