// The programs under test: the simulated rover, the bridge, and a peer on each of ROS's two DDS libraries.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ddsName, decode, encode } from "./messages.mjs";

const { COGNET, BRIDGE, PEER, CYCLONE_PEER } = process.env;
const started = [];
let patience = 60_000;

// until returns the first true value of a condition.
export async function until(what, condition) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  patience = 3_000; // the tests that follow may all fail for the same cause
  throw new Error(`waited in vain until ${what}\n${started.map((program) => program.log.slice(-1000)).join("\n")}`);
}

// farSide is the start of a command that runs on the other machine, which is 192.0.2.2.
export const farSide = ["ip", "netns", "exec", "far"];

class Program {
  log = "";

  constructor([file, ...args], env = {}) {
    this.process = spawn(file, args, { env: { ...process.env, ...env } });
    this.process.stderr.on("data", (text) => (this.log += text));
    this.process.stdin.on("error", () => {}); // it may have been killed
    this.exited = once(this.process, "close");
    started.push(this);
  }

  says(pattern) {
    return until(`the log says ${pattern}`, () => pattern.test(this.log));
  }

  async end(signal = "SIGKILL") {
    this.process.kill(signal);
    return (await this.exited)[0];
  }
}

export const endAll = () => Promise.all(started.map((program) => program.end()));

export const startBridge = (flags = [], { env, prefix = [] } = {}) => new Program([...prefix, BRIDGE, ...flags], env);

// This is the config that rmw_cyclonedds gives Cyclone by default, after Humble.
const rmwConfig = "<Discovery><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>32</MaxAutoParticipantIndex></Discovery>";

export const startCyclonePeer = () => new Program([CYCLONE_PEER], { CYCLONEDDS_URI: rmwConfig });

export class Rover extends Program {
  #sets = 0;

  static async start(...settings) {
    const config = new URL("rover.yaml", import.meta.url).pathname;
    const rover = new Rover([COGNET, "run", config, "--sim", ...[`state_dir=${process.cwd()}/state`, ...settings].flatMap((s) => ["--set", s])]);
    rover.process.stdout.resume();
    await until("the rover answers", async () => {
      try {
        rover.token = readFileSync("state/token", "utf8").trim();
        rover.url = readFileSync("state/api-url", "utf8").trim();
        return (await rover.self()).components["body/pose"];
      } catch {
        return false;
      }
    });
    return rover;
  }

  async call(route, body) {
    const request = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers: { Authorization: `Bearer ${this.token}` } };
    return (await fetch(`${this.url}/api/v1/ecs/rover/${route}`, request)).json();
  }

  self() {
    return this.call("entities/self");
  }

  // set tries until the value is accepted, since a release just after a stop is not.
  async set(component, value) {
    const mutations = [{ entity_id: "self", set_components: { [component]: value } }];
    await until(`${component} is set`, async () => (await this.call("coordinator/mutations", { mutations })).succeeded);
    return ++this.#sets;
  }

  // commands counts those of the bridge that were accepted. An entity's version counts all that were.
  async commands() {
    return (await this.self()).version - this.#sets;
  }

  // underAuto is until with auto on. A busy machine may hold a tick up, which turns that off.
  underAuto(what, condition) {
    return until(what, async () => {
      if (!(await this.self()).components["safety/status"].auto) await this.set("safety/auto", { enabled: true });
      return condition();
    });
  }

  // speeds returns what the emulated encoders measure, in m/s and rad/s.
  async speeds() {
    const wheel = async (key) => 0.035 * (await this.call(`entities/${key}`)).components["joint/state"].velocity;
    const [left, right] = [await wheel("left"), await wheel("right")];
    return { linear: (left + right) / 2, angular: (right - left) / 0.18 };
  }

  async isAt(linear, angular) {
    const now = await this.speeds();
    return Math.abs(now.linear - linear) < 0.01 && Math.abs(now.angular - angular) < 0.1;
  }

  moves(linear, angular) {
    return this.underAuto(`the rover moves at ${linear} m/s and ${angular} rad/s`, () => this.isAt(linear, angular));
  }

  async stands() {
    await until("nothing drives", async () => (await this.self()).components["drive/source"].name === "");
    await until("the wheels stand", () => this.isAt(0, 0));
  }

  async ticks(count) {
    const tick = async () => (await this.call("coordinator/status")).tick;
    const last = (await tick()) + count;
    await until(`${count} ticks have passed`, async () => (await tick()) >= last);
  }
}

export class Peer extends Program {
  writers = new Map(); // the bridge's, by topic: [type, user data]
  readers = []; // the bridge's, each as its topic, type and user data
  published = 0;
  #subscriptions = new Map();
  #repeating;

  constructor(domain = 0) {
    super([PEER, String(domain)]);
    createInterface(this.process.stdout).on("line", (line) => {
      const [kind, topic, ...rest] = line.split(" ");
      if (kind === "writer") this.writers.set(topic, rest);
      else if (kind === "reader") this.readers.push([topic, ...rest].join(" "));
      else if (kind === "data") this.#subscriptions.get(topic).push({ bytes: Buffer.from(rest[0], "hex"), received: Date.now() / 1000 });
      else this.log += `${line}\n`;
    });
    this.exited.finally(() => this.fallSilent());
  }

  // subscribe returns the topic's messages so far, and a way to wait for a later one.
  subscribe(topic, type, qos = "reliable") {
    const all = [];
    this.#subscriptions.set(`rt${topic}`, all);
    this.process.stdin.write(`sub rt${topic} ${ddsName(type)} ${qos}\n`);
    const read = (raw) => (raw.message ??= { ...decode(type, raw.bytes), ...raw });
    return {
      all: () => all.map(read),
      next(wanted = () => true) {
        const from = qos === "latched" ? 0 : all.length;
        return until(`${topic} has a message with ${wanted}`, () => all.slice(from).map(read).find(wanted));
      },
    };
  }

  publish(topic, type, message, ageMS = 0) {
    this.published++;
    this.process.stdin.write(`pub rt${topic} ${ddsName(type)} ${ageMS} ${encode(type, message).toString("hex")}\n`);
  }

  // repeat publishes at 20 Hz, as Nav2 does, in place of what it published before.
  repeat(topic, type, makeMessage, ageMS = 0) {
    this.fallSilent();
    this.#repeating = setInterval(() => this.publish(topic, type, makeMessage(), ageMS), 50);
  }

  fallSilent() {
    clearInterval(this.#repeating);
  }
}
