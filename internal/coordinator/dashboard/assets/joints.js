// Each joint's state, in the config's order. One that takes a position has a slider, and can be handed back.

import { byId, element, setText, showAge, showList } from "./dom.js";
import { fixed } from "./format.js";
import { send } from "./link.js";
import { mayMove } from "./safety.js";
import { makeSlider } from "./slider.js";
import { stock } from "./stock.js";
import { ageOf, holders, valueOf, world, writerOf } from "./world.js";

const SETTLE_MS = 1000; // for the robot's answer to replace the slider's own value
const STALE_MS = 1500;
const STEP = 0.02; // rad for each press of an arrow key

const takesGoals = () => writerOf("joint/goal") === "input";

export function showJoints() {
  const { drive, joints: arm, all_joints: configured } = world.robot;
  // The arm comes first. A joint keeps its row while it has no reading, so that no slider takes another's place.
  const names = [...new Set([...[...arm, ...configured].map(({ name }) => name), ...holders("joint/state").map(([name]) => name)])];
  const states = names.map((name) => [name, valueOf(name, "joint/state") ?? {}]);
  const card = byId("joints-card");
  card.hidden = names.length === 0;
  card.classList.toggle("arm", arm.length > 0);
  if (!drive && arm.length > 0 && !card.contains(byId("auto"))) card.querySelector(".card-head").append(byId("auto").parentElement);
  showAge(card, Math.max(0, ...names.map((name) => ageOf(name, "joint/state"))), STALE_MS);
  showList(byId("joints"), states, (name) => {
    const range = arm.find((joint) => joint.name === name);
    return range ? armRow(range) : plainRow(name, configured.find((joint) => joint.name === name)?.no_encoder);
  });
  // Faults go below the list, where they move no slider.
  setText(byId("joint-faults"), states.filter(([, { fault }]) => fault).map(([name, { fault }]) => `${name}: ${fault}`).join("\n"));
  byId("no-goals").hidden = arm.length === 0 || world.components.size === 0 || takesGoals();
}

/** What a device does not measure is zero, and is left out. */
function readingsOf({ current, voltage, temperature }) {
  return [[current, 2, "A"], [voltage, 1, "V"], [temperature, 0, "°C"]].filter(([value]) => value).map((reading) => fixed(...reading)).join(" · ");
}

function plainRow(name, noEncoder) {
  const [position, velocity, readings] = [element("span", "number"), element("span", "number hint"), element("span", "hint detail-line")];
  const node = element("li", "", element("span", "name", name), position, velocity, readings);
  const update = (state) => {
    setText(position, fixed(noEncoder ? null : state.position, 2, "rad"));
    setText(velocity, noEncoder ? "no encoder" : fixed(state.velocity, 2, "rad/s"));
    setText(readings, readingsOf(state));
    node.classList.toggle("faulty", Boolean(state.fault));
  };
  return { node, update };
}

function armRow({ name, min, max }) {
  const [position, charge, readings] = [element("span", "number"), element("span", "charge"), element("span", "hint readings")];
  const limit = (value) => element("span", "hint end", value === null ? "none" : fixed(value, 2));
  let asked = { goal: null, at: -Infinity };
  const slider = makeSlider({
    label: `Goal of ${name}`, step: STEP, describe: (goal) => fixed(goal, 2, "rad"),
    onMove: (goal) => {
      if (!mayMove()) return;
      asked = { goal, at: performance.now() };
      send(name, "joint/goal", { position: goal });
    },
  });
  const handBack = element("button", "hand-back", "Hand back");
  Object.assign(handBack, { ariaLabel: `Hand back ${name}`, title: "Remove the goal, so that the joint obeys its next source" });
  handBack.addEventListener("click", () => {
    asked.at = -Infinity;
    if (mayMove()) send(name, "joint/goal", { release: true });
  });
  const node = element("li", "arm-joint",
    element("span", "name", name), charge, position, limit(min), slider.node, limit(max), readings, handBack);

  const update = (state) => {
    const source = valueOf(name, stock("joint/source"))?.name;
    if (!mayMove()) asked.at = -Infinity;
    const obeyed = source === "joint/goal" ? valueOf(name, "joint/goal")?.position : null;
    const goal = performance.now() - asked.at < SETTLE_MS ? asked.goal : obeyed ?? null;
    const value = goal ?? state.position ?? null;
    const known = Number.isFinite(state.position) && ageOf(name, "joint/state") <= STALE_MS;
    slider.show({
      // An end without a limit stays beyond the joint, or taking the thumb would pull the joint back to it.
      min: min ?? Math.min(-Math.PI, value - 1), max: max ?? Math.max(Math.PI, value + 1),
      value, mark: state.position, locked: !known || !takesGoals() || !mayMove(),
    });
    setText(position, fixed(state.position, 2, "rad"));
    setText(charge, goal === null ? whoHas(source) : `goal ${fixed(goal, 2)}`);
    setText(readings, state.fault || readingsOf(state));
    handBack.disabled = !mayMove();
    node.classList.toggle("has-goal", goal !== null && takesGoals());
    node.classList.toggle("faulty", Boolean(state.fault));
  };
  return { node, update };
}

function whoHas(source) {
  if (source === undefined) return "";
  return source ? `obeys ${source}` : "held";
}
