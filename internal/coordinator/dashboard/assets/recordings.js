// The robot's recordings, each with a link that downloads it.

import { byId, element, setText, showList } from "./dom.js";
import { fixed } from "./format.js";
import { addressOf, link } from "./link.js";
import { watch } from "./watch.js";

let list = null; // until the robot has sent one
let problem = "";
let before = null; // a serial number, while older ones are shown

const listing = watch(() => (before ? `recordings?before=${before}` : "recordings"), (reply, error) => {
  [list, problem] = [reply ?? list, error];
  showRecordings();
});

const sizeOf = (bytes) => (bytes < 1e6 ? fixed(bytes / 1e3, 0, "kB") : fixed(bytes / 1e6, 1, "MB"));

export function startRecordings() {
  const turnTo = (serial) => {
    before = serial;
    listing.refresh();
  };
  byId("recordings-newest").addEventListener("click", () => turnTo(null));
  byId("recordings-older").addEventListener("click", () => turnTo(list.recordings.at(-1).serial));
}

function note() {
  if (!list.enabled) return "Recording is off, so this run leaves no file. To turn it on, set record.enabled to true in the config, and restart.";
  if (list.busy) return "The robot is sending as many downloads as it may. Another can begin when one ends.";
  return list.recordings.length === 0 ? "There are no recordings yet." : "";
}

export function showRecordings() {
  listing.poll();
  byId("recording-rows").classList.toggle("old", problem !== "");
  setText(byId("recordings-problem"), problem && `This list may be old: ${problem}`);
  if (!list) return;
  setText(byId("recordings-note"), note());
  byId("recordings-newest").hidden = !before;
  byId("recordings-older").hidden = !list.more;
  showList(byId("recording-rows"), list.recordings.map((recording) => [recording.name, recording]), recordingRow);
}

function recordingRow(name) {
  const [time, size] = [element("span", "name"), element("span", "number")];
  const [simulated, writing] = [element("span", "pill", "Simulated"), element("span", "pill dot", "Being written")];
  writing.dataset.tone = "busy";
  // With the download attribute, not even a refusal takes the place of this page.
  const download = Object.assign(element("a", "download", "Download"), { download: name, ariaLabel: `Download ${name}` });
  const update = (recording) => {
    setText(time, new Date(recording.began).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }));
    setText(size, sizeOf(recording.size));
    simulated.hidden = !recording.simulated;
    writing.hidden = !recording.writing;
    if (list.busy || link.state !== "live") download.removeAttribute("href");
    else download.href = addressOf(`recordings/${encodeURIComponent(name)}`);
  };
  const about = element("div", "about", element("p", "heading", time, simulated, writing), element("p", "hint", name));
  return { node: element("li", "", about, size, download), update };
}
