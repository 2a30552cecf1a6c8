// Building the page. Names and values only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** Makes an element. Children that are strings are text. */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, so that a selection survives and screen readers stay quiet. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export function setPill(pill, text, tone) {
  setText(pill, text);
  if (pill.dataset.tone !== tone) pill.dataset.tone = tone;
}

const lists = new WeakMap();

/**
 * Keeps one child of parent for each [key, item]. Make(key) returns
 * {node, update(item)}; nodes are kept, so that a click or a drag is not lost.
 */
export function showList(parent, entries, make) {
  const old = lists.get(parent) ?? new Map();
  const [wanted, kept] = [new Map(entries), new Map()];
  // These go first. Otherwise all rows after them would be moved, and a row that moves loses the focus.
  for (const [key, row] of old) if (!wanted.has(key)) row.node.remove();
  for (const [key, item] of wanted) {
    const row = old.get(key) ?? make(key);
    const place = parent.children[kept.size] ?? null;
    if (place !== row.node) parent.insertBefore(row.node, place);
    kept.set(key, row);
    row.update(item);
  }
  lists.set(parent, kept);
}

/** Is showList for the first few entries. If there are more, a note follows them, which describe(count) words. */
export function showFirst(parent, entries, limit, make, describe = (count) => `and ${count} more`) {
  const rest = entries.length > limit ? [[null, describe(entries.length - limit)]] : [];
  showList(parent, [...entries.slice(0, limit), ...rest], (key) => (key === null ? note() : make(key)));
}

function note() {
  const node = element("p", "hint");
  return { node, update: (text) => setText(node, text) };
}

/** Fills a description list from [label, text, tone]. */
export function showFigures(list, figures) {
  showList(list, figures.map(([label, ...rest]) => [label, rest]), (label) => {
    const value = element("dd");
    const node = element("div", "", element("dt", "", label), value);
    node.dataset.label = label;
    return { node, update: ([text, tone]) => setPill(value, text, tone ?? "") };
  });
}

/** Greys a card out and says so, if what it shows is older than the limit. */
export function showAge(card, ageMs, limitMs = 1500) {
  showStale(card, ageMs > limitMs, ageMs);
}

/** Is showAge for a caller that has its own test of what is stale. */
export function showStale(card, stale, ageMs) {
  card.classList.toggle("stale", stale);
  const sign = Number.isFinite(ageMs) ? `Stale for ${Math.round(ageMs / 1000)} s` : "No data";
  setText(card.querySelector(".stale-sign"), stale ? sign : "");
}

/** Makes a table's cell. A narrow screen has no room for the table's head, and shows the label in the cell. */
export function cell(label, className = "", ...children) {
  const made = element("td", className, ...children);
  made.dataset.label = label;
  return made;
}

/** Returns a test of whether a text holds every word that is typed in a search box. */
export function matcherOf(box) {
  const words = box.value.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

const style = getComputedStyle(document.body); // it follows the theme

export const color = (name) => style.getPropertyValue(`--${name}`).trim();

export const smallFont = () => `11px ${style.fontFamily}`;

/** Clears a canvas, and returns {pen, width, height} in CSS pixels. A hidden one has no pen. */
export function penFor(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  if (width === 0) return {};
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}

let toastTimer;

export function toast(text) {
  setText(byId("toast"), text);
  byId("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 4000);
}
