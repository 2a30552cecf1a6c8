// The systems: their graph, and a table of timing and failures.

import { choose, chosen, showDetail, showMatches } from "./detail.js";
import { byId, cell, element, setPill, setText, showList, svgElement } from "./dom.js";
import { duration } from "./format.js";
import { layOut, NODE } from "./graph.js";
import { errorOf, stateOf, systemNamed } from "./troubles.js";
import { world } from "./world.js";

const MAX_LABEL = 18;

let drawn = { shape: null, layout: null };

export function showSystems() {
  showGraph();
  showDetail();
  showMatches();
  showList(byId("system-rows"), world.systems.map((system) => [`${system.kind} ${system.name}`, system]), tableRow);
}

/** Whether an edge touches the chosen system, or carries the chosen component. */
function isFollowed({ from, to }) {
  if (chosen.kind === "system") return from === chosen.name || to === chosen.name;
  const component = world.components.get(chosen.name);
  return from === component?.written_by && component.read_by.includes(to);
}

function showGraph() {
  const loaded = world.systems.filter((system) => !system.problems);
  const shape = JSON.stringify([loaded.map(({ name }) => name), [...world.components.values()].map((c) => [c.name, c.written_by, c.read_by])]);
  const isNew = shape !== drawn.shape;
  if (isNew) drawn = { shape, layout: layOut(loaded, world.components) };
  const { width, height, places, edges } = drawn.layout;
  const graph = byId("graph");
  graph.setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(graph.style, { maxWidth: `${width}px`, minWidth: `${0.75 * width}px` });
  if (graph.children.length === 0) graph.append(svgElement("g", {}), svgElement("g", {}));
  const [edgeLayer, nodeLayer] = graph.children;
  showList(edgeLayer, edges.map((edge) => [edge.path, edge]), graphEdge);
  showList(nodeLayer, places, graphNode);
  if (isNew) centreGraph();
}

/** A graph that is wider than the screen opens at its middle, since its corners are empty. */
function centreGraph() {
  const view = byId("graph").parentElement;
  view.scrollLeft = (view.scrollWidth - view.clientWidth) / 2;
}

new ResizeObserver(centreGraph).observe(byId("graph").parentElement);

function graphEdge(path) {
  const node = svgElement("path", { d: path, class: "edge" });
  return { node, update: (edge) => node.classList.toggle("followed", isFollowed(edge)) };
}

function graphNode(name) {
  const figure = svgElement("text", { x: 24, y: 33, class: "figure" });
  const node = svgElement("g", { class: "node", tabindex: 0, role: "button" },
    svgElement("title", {}, name),
    svgElement("rect", { ...NODE, rx: 8 }),
    svgElement("circle", { cx: 13, cy: 14, r: 3.5 }),
    svgElement("text", { x: 24, y: 18 }, name.length > MAX_LABEL ? `…${name.slice(1 - MAX_LABEL)}` : name),
    figure);
  node.addEventListener("focus", () => choose("system", name, false));
  node.addEventListener("click", () => choose("system", name, true));
  node.addEventListener("keydown", (event) => {
    if (event.key === "Enter") choose("system", name, true);
  });
  const update = ({ x, y }) => {
    const system = systemNamed(name);
    const [state, tone] = system ? stateOf(system) : ["from outside", "none"];
    const failed = system?.stats.error_count > 0 ? ` · ${system.stats.error_count} failed` : "";
    node.setAttribute("transform", `translate(${x} ${y})`);
    node.classList.toggle("chosen", chosen.kind === "system" && name === chosen.name);
    node.dataset.tone = tone;
    setText(figure, (state === "active" ? duration(system.stats.avg_execution_time_ms) : state) + failed);
  };
  return { node, update };
}

function tableRow() {
  const [name, pill] = [element("td", "name"), element("span", "pill dot")];
  const cells = [...["Runs", "Failed", "Mean", "Longest"].map((label) => cell(label, "number")), element("td", "trouble")];
  const update = (system) => {
    const { execution_count: runs, error_count: failed, avg_execution_time_ms: mean, max_execution_time_ms: longest } = system.stats;
    const times = [mean, longest].map((ms) => duration(runs > 0 ? ms : NaN));
    setText(name, system.name);
    setPill(pill, ...stateOf(system));
    [runs.toLocaleString(), failed.toLocaleString(), ...times, errorOf(system)].forEach((text, i) => setText(cells[i], text));
  };
  return { node: element("tr", "", name, element("td", "", pill), ...cells), update };
}
