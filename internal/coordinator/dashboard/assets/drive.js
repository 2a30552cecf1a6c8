// Driving by joystick, keys or gamepad, only while one is held. Whatever ends
// the driving, it takes a new press to begin again.

import { byId, setText } from "./dom.js";
import { isForDriving, keysAreInField, startKeys } from "./keys.js";
import { send } from "./link.js";
import { mayMove } from "./safety.js";
import { makeStick } from "./stick.js";
import { showTopSpeed, topSpeed } from "./topspeed.js";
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
let sticks = []; // the stick, and the sideways bar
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
  const [stick, slide] = sticks.map((control) => control.pushed());
  if (stick || slide) return [pastDeadZone(stick?.right), pastDeadZone(stick?.ahead), pastDeadZone(slide?.right)];
  if (keys.size === 0) return readGamepad();
  return [0, 1, 2].map((axis) => Math.sign([...keys].reduce((sum, key) => sum + KEYS.get(key)[axis], 0)));
}

/** On a base that cannot turn on the spot, right is a steering wheel, also in reverse. */
function motionFor([right, ahead, slide]) {
  const { max_speed: speed, max_turn: turn, turning_radius: radius } = world.robot.drive;
  const limit = topSpeed();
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
  for (const control of sticks) control.letGo();
  padArmed = false;
  steer(null);
}

function poll() {
  if (allowed()) steer(readControls());
  else letGo();
}

/** The other finger drives on, but a key that is still down does not take over. */
function lift() {
  keys.clear();
  padArmed = false;
  poll();
}

function listenToKeys() {
  addEventListener("keydown", (event) => {
    if (event.metaKey || event.ctrlKey || event.altKey) {
      letGo(); // a shortcut can swallow the other keys' release
      return;
    }
    if (!isForDriving(event) || !allowed() || !drivesWith(event.code)) return;
    event.preventDefault();
    if (!event.repeat) keys.add(event.code);
  });
  addEventListener("keyup", (event) => keys.delete(event.code));
}

export function startDrive() {
  sticks = ["stick", "slide"].map((id) => makeStick(byId(id), { allowed, onLost: letGo, onLift: lift }));
  startKeys(letGo);
  listenToKeys();
  // A menu takes the keyboard, and with it the release of a held key.
  for (const leaving of ["blur", "pagehide", "gamepaddisconnected"]) addEventListener(leaving, letGo);
  addEventListener("contextmenu", (event) => {
    if (!event.defaultPrevented) letGo();
  });
  document.addEventListener("visibilitychange", letGo);
  setInterval(poll, POLL_MS);
}

export function showDrive() {
  const { drive } = world.robot;
  byId("drive-card").hidden = !drive;
  if (!drive) return;
  for (const control of ["stick", "slide"]) byId(control).classList.toggle("locked", !allowed());
  for (const part of ["slide", "slide-keys"]) byId(part).hidden = !drive.sideways;
  showTopSpeed();
  const listed = hasDrive() || world.components.size === 0;
  byId("drive-keys").hidden = !listed;
  setText(byId("drive-hint"), listed ? howToDrive() : "To drive from here, list drive/teleop under inputs in the config.");
}

const howToDrive = () => (keysAreInField() ? "Click here to drive by keys again." : "Hold the knob and push it.");
