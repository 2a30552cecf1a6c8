// The settings that can be tuned. Nothing is sent but by a button, or by Enter.

import { byId, element, setText, showList } from "./dom.js";
import { link, request } from "./link.js";
import { isUnanswered, watch } from "./watch.js";

let settings = null; // until the robot has listed them
let problem = "";

const tuning = watch(() => "tuning", (reply, error) => {
  [settings, problem] = [reply ?? settings, error];
  showSettings();
});

const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const withUnit = (value, { unit = "", type }) => (type === "duration" ? textOf(value) : `${textOf(value)} ${unit}`.trim());

export function showSettings() {
  tuning.poll();
  byId("setting-rows").classList.toggle("old", problem !== "");
  setText(byId("settings-problem"), problem && `These values may be old: ${problem}`);
  byId("no-settings").hidden = settings?.length !== 0;
  byId("settings-hint").hidden = settings?.length === 0;
  showList(byId("setting-rows"), (settings ?? []).map((setting) => [setting.key, setting]), settingRow);
}

function describe(setting) {
  const { config, saved, min, max } = setting;
  const parts = [`Config ${withUnit(config, setting)}`];
  if (saved !== undefined) parts.push(`saved ${withUnit(saved, setting)}`);
  if (min !== undefined && max !== undefined) parts.push(`allowed ${textOf(min)} to ${withUnit(max, setting)}`);
  else if (min !== undefined) parts.push(`at least ${withUnit(min, setting)}`);
  else if (max !== undefined) parts.push(`at most ${withUnit(max, setting)}`);
  return parts.join(" · ");
}

/** Never a slider or a number field, which a scroll or a wheel would change. */
function fieldFor({ key, type, enum: words }) {
  const choices = type === "boolean" ? ["true", "false"] : type !== "list" && words;
  const field = choices ? element("select", "", ...choices.map((choice) => element("option", "", choice))) : element("input");
  if (!choices) Object.assign(field, { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  field.ariaLabel = `New value of ${key}`;
  return field;
}

/** All but a list goes as it was typed, since the robot knows best what it means. */
function valueFor({ type }, text) {
  if (type !== "list") return type === "string" ? text : text.trim();
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('write a list as JSON, such as [1, 0.2] or ["a", "b"]');
  }
}

function settingRow(key) {
  let setting = settings.find((listed) => listed.key === key);
  let edited = false; // the field holds the user's text, which the robot's value must not replace
  let waiting = false;
  const field = fieldFor(setting);
  const [value, facts, doc, refusal] = [element("b", "value"), element("p", "hint"), element("p", "hint"), element("p", "trouble")];
  const [apply, reset, save] = [["Apply", "submit"], ["Reset", "button"], ["Save", "button"]]
    .map(([label, type]) => Object.assign(element("button", label.toLowerCase(), label), { type, ariaLabel: `${label} ${key}` }));
  const form = element("form", "", field, apply, reset, save);
  refusal.role = "alert";

  const change = async (changeOf) => {
    waiting = true;
    try {
      const { settings: [changed] } = await request("PATCH", "tuning", changeOf());
      settings = settings.map((listed) => (listed.key === key ? changed : listed));
      edited = false;
      setText(refusal, "");
    } catch (error) {
      setText(refusal, isUnanswered(error) ? "The robot did not answer, so this may not have changed." : error.message);
    }
    waiting = false;
    tuning.refresh();
    showSettings();
  };
  field.addEventListener("input", () => {
    edited = true;
    setText(refusal, "");
    showSettings();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change(() => ({ set: { [key]: valueFor(setting, field.value) } }));
  });
  reset.addEventListener("click", () => change(() => ({ reset: [key] })));
  save.addEventListener("click", () => change(() => ({ set: { [key]: setting.value }, save: true })));

  const update = (latest) => {
    setting = latest;
    const barred = waiting || link.state !== "live";
    const tuned = !same(setting.value, setting.config);
    if (!edited && field.value !== textOf(setting.value)) field.value = textOf(setting.value);
    setText(value, withUnit(setting.value, setting));
    value.classList.toggle("tuned", tuned);
    setText(facts, describe(setting));
    setText(doc, setting.doc ?? "");
    apply.disabled = barred || !edited;
    reset.disabled = barred || !(tuned || edited);
    save.disabled = barred || edited || same(setting.value, setting.saved ?? setting.config);
  };
  const about = element("div", "about", element("p", "heading", element("span", "name", key), value), doc, facts);
  return { node: element("li", "", about, form, refusal), update };
}
