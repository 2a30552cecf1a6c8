// The card that says what is wrong, what moves the robot, and which rules are running.

import { byId, element, setPill, setText, showList } from "./dom.js";
import { fixed, quantity } from "./format.js";
import { whyStale } from "./staleness.js";
import { stock } from "./stock.js";
import { instanceName, RULES, systemNamed, troubles } from "./troubles.js";
import { holders, valueOf, writerOf } from "./world.js";

const MAX_ROWS = 6; // of troubles, of running rules, and of variables

export function showActivity() {
  const wrong = troubles();
  byId("activity-card").dataset.tone = wrong[0]?.tone ?? "";
  const rows = wrong.map(({ name, state, tone, cause }) => ({ name, text: state, tone, note: cause }));
  showRows(byId("troubles"), firstFew(rows, "in trouble"));
  const doing = [...driving(), ...route(), ...slowing(), ...joints(), ...trajectory(), ...rules()];
  showRows(byId("activity"), doing.length + wrong.length > 0 ? doing : [{ name: "Systems", text: "all running" }]);
}

function firstFew(rows, what) {
  return rows.length > MAX_ROWS ? [...rows.slice(0, MAX_ROWS), { name: `More ${what}`, text: String(rows.length - MAX_ROWS) }] : rows;
}

/** A row is {name, text, tone, note}. With a tone, its text is a pill. */
function showRows(list, rows) {
  list.hidden = rows.length === 0;
  showList(list, rows.map((row) => [row.name, row]), (name) => {
    const [value, detail] = [element("span"), element("span")];
    const update = ({ text, tone = "", note = "" }) => {
      value.className = tone ? "pill dot" : "value";
      setPill(value, text, tone);
      detail.className = tone === "bad" ? "trouble" : "hint note";
      setText(detail, note);
    };
    return { node: element("li", "", element("span", "name", name), value, detail), update };
  });
}

/** Makes the row for a stock component of the robot: none if it is absent, and "unknown" if it is stale. */
function rowOf(name, usual, describe) {
  const component = stock(usual);
  const value = valueOf("self", component);
  if (!value) return [];
  const stale = whyStale("self", component);
  return [stale ? { name, text: "unknown", tone: "none", note: stale } : { name, ...describe(value) }];
}

function writtenBy(source) {
  const writer = writerOf(source);
  return writer && `from ${writer === "input" ? "a person or another machine" : writer}`;
}

const driving = () => rowOf("Driving", "drive/source", ({ name }) => (name ? { text: name, tone: "busy", note: writtenBy(name) } : { text: "nothing" }));

const PROGRESS_TONES = new Map([
  ["following", "busy"], ["approaching", "busy"], ["playing", "busy"], ["done", "good"],
  ["waiting", "warn"], ["interrupted", "warn"], ["refused", "bad"],
]);

const progress = (state, ...notes) => ({ text: state, tone: PROGRESS_TONES.get(state) ?? "none", note: notes.filter(Boolean).join(" · ") });

const route = () => rowOf("Route", "drive/progress", ({ state, reason, next, distance, laps }) => {
  const count = valueOf("self", stock("drive/route"))?.points?.length;
  const underWay = state === "following" || state === "waiting";
  const place = `point ${next + 1}${count ? ` of ${count}` : ""}, ${fixed(distance, 2, "m")} away`;
  return progress(state, reason, underWay && place, underWay && laps > 0 && `lap ${laps + 1}`);
});

function trajectory() {
  if (valueOf("self", stock("joint/progress"))?.state === "idle") return [];
  return rowOf("Trajectory", "joint/progress", ({ state, reason, time, duration }) => progress(state, reason, `${fixed(time, 1)} of ${fixed(duration, 1, "s")}`));
}

function slowing() {
  const { holding_back: obstacle, max_speed: limit, slowed_for: request } = valueOf("self", "safety/status") ?? {};
  return [
    ...(limit > 0 ? rowOf("Slowed", "safety/status", () => ({ text: `to ${fixed(limit, 2, "m/s")}`, tone: "warn", note: request })) : []),
    ...(obstacle ? rowOf("Avoiding", "safety/status", () => ({ text: "holding back", tone: "warn", note: obstacle })) : []),
  ];
}

/** Returns a row for each source that has arm joints in its charge. */
function joints() {
  const component = stock("joint/source");
  const all = holders(component);
  if (all.length === 0) return [];
  const stale = whyStale(all[0][0], component);
  if (stale) return [{ name: "Joints", text: "unknown", tone: "none", note: stale }];
  const sources = [...new Set(all.map(([, { name }]) => name).filter(Boolean))];
  if (sources.length === 0) return [{ name: "Joints", text: "held" }];
  return sources.map((source) => {
    const own = all.filter(([, { name }]) => name === source).map(([joint]) => joint);
    return { name: own.length === all.length ? "All joints" : own.join(", "), text: source, tone: "busy", note: writtenBy(source) };
  });
}

function rules() {
  if (!systemNamed(RULES)) return [];
  const stale = holders("behavior/variable").map(([key]) => whyStale(key, "behavior/variable")).find(Boolean);
  if (stale) return [{ name: "Rules", text: "unknown", tone: "none", note: stale }];
  const running = holders("behavior/trace").filter(([key]) => !valueOf(key, "behavior/failure"))
    .map(([key, { nodes }]) => ({ name: `Rule ${instanceName(key)}`, text: "running", tone: "busy", note: `at ${nodes.split(" ").at(-1)}` }));
  const variables = holders("behavior/variable").filter(([key]) => key.startsWith("var:"))
    .map(([key, value]) => ({ name: `Variable ${key.slice("var:".length)}`, text: variableText(value) }));
  return [...firstFew(running, "rules running"), ...firstFew(variables, "variables")];
}

/** A variable is in the field that its type names. That is left out when it is zero. */
function variableText({ type, bool = false, int = 0, float = 0, vec3 = { x: 0, y: 0, z: 0 }, entity }) {
  if (type === "vec3") return `[${[vec3.x, vec3.y, vec3.z].map((part) => fixed(part, 2)).join(", ")}]`;
  if (type === "entity") return entity || "none";
  return type === "bool" ? String(bool) : quantity(type === "int" ? int : float);
}
