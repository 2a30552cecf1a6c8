// Live plots of any numeric field. Fields with the same unit share a chart.

import { byId, color, element, setText, showList, smallFont, toast } from "./dom.js";
import { startFieldMenu } from "./field-menu.js";
import { quantity } from "./format.js";
import { leafAt } from "./leaves.js";
import { link } from "./link.js";
import { whyStale } from "./staleness.js";
import { unitOf, world, writerOf, writtenAt } from "./world.js";

const WINDOW_S = 30;
const GAP_S = 1; // a longer silence breaks the lines
const NOTICE_S = 3; // the longest that it takes to learn that a value has gone stale
const MAX_SERIES = 12;
const COLORS = 6;
const HEIGHT = 136;

/** By the JSON of [entity, component, path]: one value for each of the times. */
const series = new Map();
let times = [];
let recordedAt = 0; // by the page's clock
let charts = [];
let layout = null; // what the charts were made for
let restored = false;

const storageKey = () => `cognet.plots.v1.${world.robot.name}`;
const label = ([entity, component, path]) => `${entity === "self" ? "" : `${entity} `}${component} ${path}`;

export const isPlotted = (field) => series.has(JSON.stringify(field));

export function togglePlot(field) {
  const key = JSON.stringify(field);
  if (!series.delete(key)) {
    if (series.size < MAX_SERIES) series.set(key, times.map(() => null));
    else toast(`${MAX_SERIES} fields are plotted already: remove one first.`);
  }
  try {
    localStorage.setItem(storageKey(), JSON.stringify([...series.keys()].map((k) => JSON.parse(k))));
  } catch {
    // Without storage, the choice lasts as long as the page.
  }
}

function firstFields() {
  try {
    const stored = JSON.parse(localStorage.getItem(storageKey()));
    if (stored) return stored.filter((field) => field.length === 3 && field.every((part) => typeof part === "string"));
  } catch {
    // The usual ones will do.
  }
  const joints = world.robot.all_joints.slice(0, COLORS).map(({ name }) => [name, "joint/state", world.robot.drive ? "velocity" : "position"]);
  const usual = [["self", "drive/twist", "linear"], ...joints, ["self", "power/battery", "voltage"]];
  return usual.filter(([, component]) => writerOf(component));
}

export function clearPlots() {
  times = [];
  for (const values of series.values()) values.length = 0;
}

const isLive = () => link.state === "live" && world.status.running && !world.status.hung;

const silence = () => (performance.now() - recordedAt) / 1000;

/** Frames wait for ticks, so a slow tick is no gap. */
const isGap = (seconds) => seconds > GAP_S + world.status.tick_rate_ms / 1000;

function eraseFrom(values, start) {
  values.fill(null, times.findLastIndex((time) => time < start) + 1);
}

export function recordPlots() {
  if (!restored && world.components.size > 0) {
    restored = true;
    for (const field of firstFields().slice(0, MAX_SERIES)) series.set(JSON.stringify(field), times.map(() => null));
  }
  const now = world.nowMs / 1000;
  const current = isLive() && !isGap(now - times.at(-1)) && !isGap(silence());
  times.push(now);
  recordedAt = performance.now();
  for (const [key, values] of series) {
    const [entity, component, path] = JSON.parse(key);
    const leaf = leafAt(entity, component, path);
    values.push(current && (Number.isFinite(leaf) || typeof leaf === "boolean") ? Number(leaf) : null);
    // What was drawn between the last write and the news that it was the last is taken back.
    if (leaf !== null && whyStale(entity, component)) eraseFrom(values, Math.max(writtenAt(entity, component) / 1000, now - NOTICE_S));
  }
  const old = times.findIndex((time) => time >= now - WINDOW_S);
  for (const values of [times, ...series.values()]) values.splice(0, old);
}

export function showPlots() {
  const groups = new Map();
  for (const key of series.keys()) {
    const unit = unitOf(...JSON.parse(key).slice(1));
    groups.set(unit, [...(groups.get(unit) ?? []), key]);
  }
  const wanted = JSON.stringify([[...groups], byId("charts").clientWidth, color("text")]);
  if (wanted !== layout) {
    layout = wanted;
    // Keys that lose their legend entry must not go on to drive the robot.
    if (byId("charts").querySelector(":focus-visible")) byId("add-plot").focus();
    for (const chart of charts) chart.destroy();
    const boxes = [...groups].map(() => element("div", "chart"));
    byId("charts").replaceChildren(...boxes);
    charts = [...groups].map(([unit, keys], i) => makeChart(boxes[i], unit, keys));
  }
  for (const chart of charts) chart.update();
}

/** A chart with nothing to draw has no scale, which would suggest a reading of about zero. */
function rangeOf(_, low, high) {
  if (low === null) return [null, null];
  return low === high ? [low - 1, high + 1] : uPlot.rangeNum(low, high, 0.1, true);
}

function makeChart(box, unit, keys) {
  const stroke = (key) => color(`series-${keys.indexOf(key) % COLORS}`);
  const axis = { stroke: color("muted"), font: smallFont(), grid: { stroke: color("line"), width: 1 }, ticks: { show: false } };
  const plot = new uPlot({
    width: box.clientWidth, height: HEIGHT, padding: [8, 14, 0, 0], legend: { show: false }, cursor: { show: false },
    scales: { x: { time: false, range: [-WINDOW_S, 0] }, y: { range: rangeOf } },
    axes: [
      { ...axis, size: 28, gap: 8, space: 60, values: (_, ticks) => ticks.map((t) => (t === 0 ? "now" : `${t} s`)) },
      { ...axis, size: 48, space: 24, values: (_, ticks) => ticks.map((t) => String(Number(t.toPrecision(4)))) },
    ],
    series: [{}, ...keys.map((key) => ({ stroke: stroke(key), width: 1.75, points: { show: false } }))],
  }, [[], ...keys.map(() => [])], box);
  const legend = element("div", "legend");
  box.append(legend); // below, so that the charts of a row are level

  const legendEntry = (key) => {
    const field = JSON.parse(key);
    const [swatch, value, sign] = [element("i"), element("b"), element("span", "stale-sign")];
    swatch.style.background = stroke(key);
    const node = element("button", "quiet", swatch, label(field), value, sign, "×");
    node.title = "Remove this line";
    node.addEventListener("click", () => togglePlot(field));
    const update = () => {
      const [leaf, reason] = [leafAt(...field), isLive() ? whyStale(field[0], field[1]) : "nothing new is heard"];
      setText(value, reason ? "" : quantity(typeof leaf === "boolean" ? Number(leaf) : leaf, unit));
      setText(sign, reason && `Stale: ${reason}`);
    };
    return { node, update };
  };
  const update = () => {
    // While nothing arrives, the lines move off from "now".
    const now = times.at(-1) + (isGap(silence()) ? silence() : 0);
    plot.setData([times.map((time) => time - now), ...keys.map((key) => series.get(key))]);
    showList(legend, keys.map((key) => [key]), legendEntry);
  };
  return { update, destroy: () => plot.destroy() };
}

export function startPlots() {
  startFieldMenu(byId("add-plot"), (field) => {
    if (!isPlotted(field)) togglePlot(field);
  });
}
