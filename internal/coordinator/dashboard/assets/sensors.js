// The cards that only show: attitude and the devices' health.

import { byId, element, setPill, setText, showFigures, showList, showStale } from "./dom.js";
import { degrees, toDegrees } from "./format.js";
import { isStale, whyStale } from "./staleness.js";
import { ageOf, holders, valueOf, writerOf } from "./world.js";

const STATE_TONES = new Map([["ok", "good"], ["degraded", "warn"], ["lost", "bad"]]);

export function showAttitude() {
  const { roll, pitch, yaw } = valueOf("self", "body/attitude") ?? {};
  byId("attitude-card").hidden = !writerOf("body/attitude");
  showStale(byId("attitude-card"), isStale("self", "body/attitude"), ageOf("self", "body/attitude"));
  showFigures(byId("angles"), [["Roll", degrees(roll)], ["Pitch", degrees(pitch)], ["Yaw", degrees(yaw)]]);
  const known = [roll, pitch, yaw].every(Number.isFinite);
  for (const part of ["horizon", "yaw"]) byId(part).toggleAttribute("hidden", !known); // or it would look level
  if (!known) return;
  // With y to the left, a positive pitch is nose down, so the horizon rises.
  byId("horizon").setAttribute("transform", `rotate(${-toDegrees(roll)}) translate(0 ${-toDegrees(pitch)})`);
  byId("yaw").setAttribute("transform", `rotate(${-toDegrees(yaw)})`);
}

export function showDevices() {
  const devices = holders("device/health");
  byId("no-devices").hidden = devices.length > 0;
  showList(byId("devices"), devices, (device) => {
    const [pill, trouble] = [element("span", "pill dot"), element("span", "trouble")];
    const update = ({ state, error }) => {
      const stale = whyStale(device, "device/health");
      setPill(pill, stale ? "unknown" : state, stale ? "none" : STATE_TONES.get(state) ?? "none");
      setText(trouble, stale || error);
    };
    return { node: element("li", "", element("span", "name", device), pill, trouble), update };
  });
}
