// The connection to the robot, and how far it can be trusted.

import { frameAge, lag, timeFrame } from "./age.js";
import { absorb, world } from "./world.js";

const PROTOCOL = "cognet.dashboard.2";
const FRAME_MS = 100;
const STALE_MS = 1000;
const DEAD_MS = 4000;
const RETRY_MS = 1000;
const SLOW_LASTS_MS = 1000; // so that a link on the edge does not flicker

const token = new URLSearchParams(location.search).get("token") ?? "";
let base = null;
let socket = null;
let received = 0; // messages, on this socket
let heardAt = 0;
let limitMs = Infinity; // the most lag at which the robot obeys a command
let slowUntil = 0;
let echoes = []; // {pageMs, tick}, of those that are not settled
let dateAhead = Date.now() - performance.now();

export const link = {
  /** connecting, live, stale, offline or unauthorized */
  state: "connecting",
  /** Whether the robot would drop a command for its age. */
  tooSlow: () => lag() > limitMs || performance.now() < slowUntil,
  /** Before it made the newest frame, the robot had all that was sent up to this mark. */
  arrivedUpTo: 0,
  /** Likewise, and it had run a tick on it. */
  settledUpTo: 0,
};

async function call(method, path, body = null) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method, headers, body, signal: AbortSignal.timeout(DEAD_MS) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message, { cause: response.status });
  return reply;
}

export const request = (method, route, body) => call(method, `${base}/${route}`, JSON.stringify(body));

export const post = (route, body) => request("POST", route, body);

/** Returns a route's address for a link, which can carry no header. */
export const addressOf = (route) => `${base}/${route}?${new URLSearchParams({ token })}`;

/** Sets an input now or never: the robot drops one that was sent on an old view of it. */
export function send(entity, component, value) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ entity_id: entity, component, value, seen_ms: world.nowMs }));
}

/** Acknowledges what has come, and returns a mark that follows all that has been sent. */
export function mark() {
  const now = performance.now();
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ack: received, page_ms: now }));
  return now;
}

/** It reads the stream itself, since a Response would wait for the page to be drawn between its steps. */
async function unpack(data) {
  const { writable, readable } = new DecompressionStream("deflate");
  const [writer, reader, decoder] = [writable.getWriter(), readable.getReader(), new TextDecoder()];
  writer.write(new Uint8Array(data));
  writer.close();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) text += decoder.decode(part.value, { stream: true });
  return JSON.parse(text);
}

function noteEcho({ echo, status: { tick } }) {
  if (!echo) return;
  link.arrivedUpTo = echo.page_ms;
  // The first tick after it may have taken its inputs already.
  const isSettled = (old) => tick >= old.tick + 2;
  link.settledUpTo = echoes.findLast(isSettled)?.pageMs ?? link.settledUpTo;
  echoes = [...echoes.filter((old) => !isSettled(old) && old.tick < tick), { pageMs: echo.page_ms, tick }];
}

/** The page's clock may stand still while the device sleeps, which would make an old frame look new. The date goes on. */
function hasSlept() {
  const before = dateAhead;
  dateAhead = Date.now() - performance.now();
  return dateAhead - before > STALE_MS;
}

/** Frames wait for ticks. */
const slack = () => (world.status?.hung ? STALE_MS : 3 * (world.status?.tick_rate_ms ?? 0));

/** Sets the state of an open link. A command may have to quote the frame for spareMs more. */
function judge(spareMs, refusals = []) {
  link.state = frameAge() > STALE_MS + slack() ? "stale" : "live";
  if (lag() + spareMs > limitMs || refusals.some(({ late }) => late)) slowUntil = performance.now() + SLOW_LASTS_MS;
}

/**
 * Stays connected, and keeps the world up to date. Calls onChange(message, restarted) after
 * each message, and onChange(null) now and then, as the last one grows old.
 */
export function connect(onChange) {
  let openedAt = 0;
  const drop = (state) => {
    const old = socket;
    socket = null;
    old?.close();
    setTimeout(open, RETRY_MS);
    link.state = state;
    onChange(null);
  };
  // A message is acknowledged only in its turn, so a device that cannot keep up is sent less, too.
  async function take(from, data) {
    if (from !== socket) return;
    received++;
    const arrivedAt = mark();
    if (data.byteLength === 0) return; // a probe, which only measures the link
    const message = await unpack(data);
    if (from !== socket) return;
    timeFrame(message.frame, arrivedAt, openedAt);
    noteEcho(message.frame);
    limitMs = message.frame.limit_ms;
    const restarted = absorb(message);
    judge(FRAME_MS, message.refusals);
    onChange(message, restarted);
  }
  async function open() {
    try {
      const [{ index }] = await call("GET", "api/v1/ecs");
      if (world.robot && world.robot.name !== index) location.reload(); // these controls are another robot's
      base = `api/v1/ecs/${index}`;
    } catch (error) {
      drop(error.cause === 401 ? "unauthorized" : "offline");
      return;
    }
    const url = new URL(`${base}/dashboard/ws`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("token", token);
    openedAt = performance.now();
    const own = Object.assign(new WebSocket(url, PROTOCOL), { binaryType: "arraybuffer" });
    [socket, received] = [own, 0];
    let turn = Promise.resolve(); // each message builds on the last, so they are unpacked in order
    own.addEventListener("message", ({ data }) => {
      if (own !== socket) return;
      heardAt = performance.now();
      turn = turn.then(() => take(own, data)).catch(reportError);
    });
    own.addEventListener("close", () => {
      if (own === socket) drop("offline");
    });
  }
  setInterval(() => {
    const lost = hasSlept() || performance.now() - Math.max(heardAt, openedAt) > DEAD_MS + slack();
    if (socket && lost) return drop("offline");
    if (link.state === "live") judge(0);
    if (link.state !== "live" || performance.now() - heardAt > 2 * FRAME_MS) onChange(null);
  }, 200);
  open();
}
