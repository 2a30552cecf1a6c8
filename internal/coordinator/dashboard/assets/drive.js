// Driving by joystick, keys or gamepad, only while one is held. Whatever ends
// the driving, it takes a new press to begin again.

import { byId, setText } from "./dom.js";
import { fixed } from "./format.js";
import { send } from "./link.js";
import { mayMove } from "./safety.js";
import { world, writerOf } from "./world.js";

// What is held is [right, ahead, slide], each from -1 to 1. Slide is sideways, to the right.
const KEYS = new Map([
  ["KeyW", [0, 1, 0]], ["ArrowUp", [0, 1, 0]], ["KeyS", [0, -1, 0]], ["ArrowDown", [0, -1, 0]],
  ["KeyA", [-1, 0, 0]], ["ArrowLeft", [-1, 0, 0]], ["KeyD", [1, 0, 0]], ["ArrowRight", [1, 0, 0]],
  ["KeyQ", [0, 0, -1]], ["KeyE", [0, 0, 1]],
]);
const SHOULDERS = [4, 5]; // in the standard layout of a gamepad
const DEAD_ZONE = 0.1;
const POLL_MS = 15;

const keys = new Set();
const pointers = new Map(); // {id, right, ahead}, by the control that each holds: stick or slide
let padArmed = false; // its shoulder buttons have been seen up since the last letGo
let sent = null; // {at, held}, while driving

const hasDrive = () => Boolean(world.robot?.drive) && writerOf("drive/teleop") === "input";
const allowed = () => hasDrive() && mayMove() && !document.hidden && !byId("overview-page").hidden;
const drivesWith = (code) => KEYS.has(code) && (KEYS.get(code)[2] === 0 || world.robot.drive.sideways);
const pastDeadZone = (x = 0) => (Math.sign(x) * Math.max(0, Math.min(1, Math.abs(x)) - DEAD_ZONE)) / (1 - DEAD_ZONE);

function readGamepad() {
  const pads = [...(navigator.getGamepads?.() ?? [])].filter((pad) => pad?.connected);
  const held = pads.find((pad) => SHOULDERS.some((button) => pad.buttons[button]?.pressed));
  if (!held) padArmed = pads.length > 0;
  if (!held || !padArmed) return null;
  // In any other layout the third axis may be a trigger, which rests at -1.
  const slide = held.mapping === "standard" && world.robot.drive.sideways ? held.axes[2] : 0;
  return [pastDeadZone(held.axes[0]), -pastDeadZone(held.axes[1]), pastDeadZone(slide)];
}

/** Returns what is held, or null if nothing is. */
function readControls() {
  const [stick, slide] = [pointers.get("stick"), pointers.get("slide")];
  if (stick || slide) return [pastDeadZone(stick?.right), pastDeadZone(stick?.ahead), pastDeadZone(slide?.right)];
  if (keys.size === 0) return readGamepad();
  return [0, 1, 2].map((axis) => Math.sign([...keys].reduce((sum, key) => sum + KEYS.get(key)[axis], 0)));
}

/** On a base that cannot turn on the spot, right is a steering wheel, also in reverse. */
function motionFor([right, ahead, slide]) {
  const { max_speed: speed, max_turn: turn, turning_radius: radius } = world.robot.drive;
  const limit = byId("limit").valueAsNumber;
  const linear = limit * speed * ahead;
  const fullTurn = radius > 0 ? linear / radius : limit * turn;
  return { linear, angular: -fullTurn * right, lateral: -limit * speed * slide };
}

function steer(held) {
  const [right, ahead, slide] = held ?? [0, 0, 0];
  const reach = 100 / Math.max(1, Math.hypot(right, ahead));
  byId("knob").style.transform = `translate(${reach * right}%, ${-reach * ahead}%)`;
  byId("slide-knob").style.transform = `translateX(${90 * slide}%)`;
  if (!held && !sent) return;
  const unchanged = sent && held?.every((value, axis) => value === sent.held[axis]);
  if (unchanged && performance.now() - sent.at < Math.min(100, world.robot.drive.timeout_ms / 4)) return;
  send("self", "drive/teleop", motionFor([right, ahead, slide]));
  sent = held && { at: performance.now(), held };
}

export function letGo() {
  keys.clear();
  pointers.clear();
  padArmed = false;
  steer(null);
}

function poll() {
  if (allowed()) steer(readControls());
  else letGo();
}

function listenToPointer(name) {
  const control = byId(name);
  const holds = (event) => pointers.get(name)?.id === event.pointerId;
  const follow = (event) => {
    const box = control.getBoundingClientRect();
    const travel = box.width / 3;
    const right = (event.clientX - box.left - box.width / 2) / travel;
    pointers.set(name, { id: event.pointerId, right, ahead: (box.top + box.height / 2 - event.clientY) / travel });
  };
  const lift = () => {
    pointers.delete(name);
    if (pointers.size === 0) letGo(); // or else the other finger drives on
  };
  control.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointers.has(name) || !allowed()) return;
    control.setPointerCapture(event.pointerId);
    follow(event);
  });
  control.addEventListener("pointermove", (event) => {
    if (!holds(event)) return;
    if (event.buttons & 1) follow(event);
    else letGo();
  });
  for (const [end, act] of [["pointerup", lift], ["pointercancel", letGo], ["lostpointercapture", letGo]]) {
    control.addEventListener(end, (event) => {
      if (holds(event)) act();
    });
  }
  control.addEventListener("contextmenu", (event) => event.preventDefault());
}

function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (event.metaKey || event.ctrlKey || event.altKey) {
      letGo(); // a shortcut can swallow the other keys' release
      return;
    }
    const forControl = event.target.matches?.("select") || (event.target.matches?.("input") && event.code.startsWith("Arrow"));
    if (forControl || !allowed() || !drivesWith(event.code)) return;
    event.preventDefault();
    if (!event.repeat) keys.add(event.code);
  });
  addEventListener("keyup", (event) => keys.delete(event.code));
}

export function startDrive() {
  listenToPointer("stick");
  listenToPointer("slide");
  listenToKeys();
  // A menu takes the keyboard, and with it the release of a held key.
  for (const leaving of ["blur", "pagehide", "gamepaddisconnected"]) addEventListener(leaving, letGo);
  addEventListener("contextmenu", (event) => {
    if (!event.defaultPrevented) letGo();
  });
  byId("add-plot").addEventListener("pointerdown", letGo);
  document.addEventListener("visibilitychange", letGo);
  setInterval(poll, POLL_MS);
}

export function showDrive() {
  const { drive } = world.robot;
  byId("drive-card").hidden = !drive;
  if (!drive) return;
  for (const control of ["stick", "slide"]) byId(control).classList.toggle("locked", !allowed());
  // The keys' hint is gone once the page has said that it cannot drive.
  for (const part of ["slide", "slide-keys"]) byId(part)?.toggleAttribute("hidden", !drive.sideways);
  setText(byId("limit-text"), fixed(byId("limit").valueAsNumber * drive.max_speed, 2, "m/s"));
  if (world.components.size > 0 && !hasDrive()) setText(byId("drive-hint"), "To drive from here, list drive/teleop under inputs in the config.");
}
