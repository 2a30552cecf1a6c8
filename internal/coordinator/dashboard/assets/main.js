// Connects to the robot and keeps the page up to date.

import { showActivity } from "./activity.js";
import { showCameras } from "./cameras.js";
import { byId, setText } from "./dom.js";
import { letGo, showDrive, startDrive } from "./drive.js";
import { showJoints } from "./joints.js";
import { connect } from "./link.js";
import { recordMap, showMap, startMap } from "./map.js";
import { showPlainCards } from "./plain-cards.js";
import { clearPlots, recordPlots, showPlots, startPlots } from "./plots.js";
import { showRecordings, startRecordings } from "./recordings.js";
import { hearSafety, mayMove, showSafety, startSafety } from "./safety.js";
import { showAttitude, showDevices } from "./sensors.js";
import { showSettings } from "./settings.js";
import { recordReadings } from "./staleness.js";
import { showSystems } from "./systems.js";
import { recordFailures } from "./troubles.js";
import { showValues } from "./values.js";
import { world } from "./world.js";

const PAGES = new Map([
  ["overview", [showDrive, showCameras, showAttitude, showJoints, showActivity, showDevices, showPlainCards, showMap, showPlots]],
  ["systems", [showSystems]],
  ["values", [showValues]],
  ["settings", [showSettings]],
  ["recordings", [showRecordings]],
]);

let page = "overview";
let drawing = false;

/** Draws at most once for each frame of the screen, and not at all in a hidden tab. */
function draw() {
  if (drawing || !world.robot) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    for (const show of PAGES.get(page)) show();
  });
}

function turnPage() {
  page = PAGES.has(location.hash.slice(1)) ? location.hash.slice(1) : "overview";
  for (const name of PAGES.keys()) byId(`${name}-page`).hidden = name !== page;
  for (const tab of document.querySelectorAll("nav a")) tab.setAttribute("aria-current", tab.hash === `#${page}` ? "page" : "false");
  draw();
}

function introduce({ name, simulated, version }) {
  document.title = `${name} · cognet`;
  setText(byId("name"), name);
  setText(byId("version"), `cognet ${version}`);
  byId("simulated").hidden = !simulated;
}

function hear(message, restarted) {
  hearSafety(message);
  if (restarted) clearPlots();
  if (message.robot) introduce(message.robot);
  recordReadings();
  recordMap(message);
  recordPlots();
  recordFailures();
}

startSafety(() => {
  letGo();
  showSafety();
});
startDrive();
startPlots();
startMap();
startRecordings();
addEventListener("hashchange", turnPage);
turnPage();
connect((message, restarted) => {
  if (message) hear(message, restarted);
  if (!mayMove()) letGo();
  showSafety();
  draw();
});
