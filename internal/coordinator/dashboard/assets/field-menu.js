// The menu of fields that can be plotted.

import { element } from "./dom.js";
import { isText } from "./leaves.js";
import { fieldsOf, world } from "./world.js";

/**
 * Calls add with [entity, component, path] when a field is chosen. The menu keeps the focus, or the next arrow
 * key would drive the robot. A closed menu changes with each arrow or letter, so there it takes Enter to choose.
 */
export function startFieldMenu(menu, add) {
  const prompt = new Option("Add a field…", "");
  let browsing = false; // a key is being handled
  const fill = () => {
    menu.replaceChildren(prompt, ...[...world.entities].flatMap(groupsOf));
    menu.value = "";
  };
  const take = () => {
    if (menu.value) add(JSON.parse(menu.value));
    menu.value = "";
  };
  const onKey = (event) => {
    if (event.key === "Enter" && menu.value) {
      event.preventDefault();
      take();
    }
    browsing = true;
    setTimeout(() => { browsing = false; });
  };
  menu.append(prompt);
  menu.title = "Choose a field, or move to it with the arrows and press Enter";
  for (const opening of ["pointerdown", "focus"]) menu.addEventListener(opening, fill);
  for (const press of ["keydown", "keypress"]) menu.addEventListener(press, onKey);
  menu.addEventListener("blur", () => { menu.value = ""; });
  menu.addEventListener("change", () => {
    if (!browsing) take();
  });
}

function groupsOf([entity, { components }]) {
  return Object.entries(components).map(([component, value]) => {
    const numeric = [...fieldsOf(value)].filter(([path, leaf]) => !isText(component, path, leaf));
    const group = element("optgroup", "", ...numeric.map(([path]) => new Option(path, JSON.stringify([entity, component, path]))));
    group.label = `${entity} ${component}`;
    return group;
  }).filter((group) => group.children.length > 0);
}
