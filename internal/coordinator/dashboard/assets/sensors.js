// The cards that only show: attitude and the devices' health.

import { byId, element, setPill, setText, showAge, showFigures, showList } from "./dom.js";
import { degrees, toDegrees } from "./format.js";
import { ageOf, holders, valueOf, writerOf } from "./world.js";

const STATE_TONES = new Map([["ok", "good"], ["degraded", "warn"], ["lost", "bad"]]);

export function showAttitude() {
  const { roll, pitch, yaw } = valueOf("self", "body/attitude") ?? {};
  byId("attitude-card").hidden = !writerOf("body/attitude");
  showAge(byId("attitude-card"), ageOf("self", "body/attitude"));
  showFigures(byId("angles"), [["Roll", degrees(roll)], ["Pitch", degrees(pitch)], ["Yaw", degrees(yaw)]]);
  // With y to the left, a positive pitch is nose down, so the horizon rises.
  byId("horizon").setAttribute("transform", `rotate(${-toDegrees(roll ?? 0)}) translate(0 ${-toDegrees(pitch ?? 0)})`);
  byId("yaw").setAttribute("transform", `rotate(${-toDegrees(yaw ?? 0)})`);
}

export function showDevices() {
  const devices = holders("device/health");
  byId("no-devices").hidden = devices.length > 0;
  showList(byId("devices"), devices, (device) => {
    const [pill, trouble] = [element("span", "pill dot"), element("span", "trouble")];
    const update = ({ state, error }) => {
      setPill(pill, state, STATE_TONES.get(state) ?? "none");
      setText(trouble, error);
    };
    return { node: element("li", "", element("span", "name", device), pill, trouble), update };
  });
}
