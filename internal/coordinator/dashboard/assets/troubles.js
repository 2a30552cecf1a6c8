// Which systems and rules are not doing their job, and why.

import { element, setText } from "./dom.js";
import { holders, world } from "./world.js";

export const RULES = "behavior/rules";
const FAILING_MS = 5000; // since its last failure, so that one which fails now and then is seen

const failures = new Map(); // by the system's name: {count, at}
const badge = element("span", "badge");

export const systemNamed = (name) => world.systems.find((system) => system.name === name);

export const errorOf = (system) => system.problems?.map(({ message }) => message).join("\n") ?? system.stats.last_error ?? "";

/** Notes which systems have just failed, and counts the troubles on the Systems tab. Call it for each message. */
export function recordFailures() {
  for (const { name, stats } of world.systems) {
    const known = failures.get(name);
    if (known?.count !== stats.error_count) failures.set(name, { count: stats.error_count, at: known?.count < stats.error_count ? performance.now() : -Infinity });
  }
  const all = troubles();
  if (!badge.isConnected) document.querySelector('nav [href="#systems"]').append(badge);
  badge.hidden = all.length === 0;
  badge.dataset.tone = all.some(({ tone }) => tone === "bad") ? "bad" : "warn";
  badge.title = all.map(({ name, state }) => `${name}: ${state}`).join("\n");
  setText(badge, all.length === 0 ? "" : String(all.length));
}

/** Returns [state, tone] for a system that does not run at all, or else null. */
export function offStateOf(system) {
  if (system.problems) return ["not loaded", "bad"];
  if (!system.enabled) return ["disabled", "warn"];
  if (system.paused) return ["paused", "warn"];
  if (system.kind !== "built_in" && !system.connected) return ["no worker", "bad"];
  return null;
}

/** Returns [state, tone]. */
export function stateOf(system) {
  const failedLately = performance.now() - failures.get(system.name)?.at < FAILING_MS;
  const failing = system.stats.failing || failedLately || (system.name === RULES && failedRules().length > 0);
  return offStateOf(system) ?? (failing ? ["failing", "bad"] : ["active", "good"]);
}

/** Names an instance of a rule, whose state is on the entity RULE:ENTITY. */
export function instanceName(key) {
  const [rule, ...rest] = key.split(":");
  return rest.join(":") === "self" ? rule : `${rule} on ${rest.join(":")}`;
}

/** A rule's failure stands until the rule next succeeds. */
function failedRules() {
  if (!systemNamed(RULES)) return [];
  return holders("behavior/failure").map(([key, { path, message, entity }]) => ({
    name: `Rule ${instanceName(key)}`, state: "failing", tone: "bad", cause: `${message}${entity ? ` (${entity})` : ""}, at ${path}`,
  }));
}

/** Returns {name, state, tone, cause} for each rule and system in trouble, the worst first. */
export function troubles() {
  const rules = failedRules();
  const systems = world.systems.flatMap((system) => {
    const [state, tone] = stateOf(system);
    const toldByItsRules = system.name === RULES && state === "failing" && rules.length > 0;
    return state === "active" || toldByItsRules ? [] : [{ name: system.name, state, tone, cause: tone === "bad" ? errorOf(system) : "" }];
  });
  return [...systems.filter(({ tone }) => tone === "bad"), ...rules, ...systems.filter(({ tone }) => tone !== "bad")];
}
