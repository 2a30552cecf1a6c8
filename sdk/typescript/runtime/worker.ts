// Attaches a system to a robot and answers its runs, as docs/workers.md describes.

import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Component, System } from "../cognet/index";
import { Run, type RunMessage } from "./run";
import { Socket } from "./socket";

const protocol = 1;
/** Tells the launcher that another start would fare no better. */
const exitRefused = 78;

type Message =
  | RunMessage
  | { type: "registered"; shared_memory?: { path: string; answer_at: number } }
  | { type: "error"; message: string; retry: boolean }
  | { type: "idle" };

/** The robot will not have this worker, and trying again would not help. */
class Refused extends Error {}

function definitionOf(system: System): object {
  const names = (items: readonly (Component | string)[] = []): string[] =>
    items.map((item) => (typeof item === "string" ? item : item.name));
  return {
    has_all: names(system.hasAll),
    include_resources: names(system.includeResources),
    reads: names(system.reads),
    recalls: names(system.recalls),
    streams: names(system.streams),
    optional: names(system.optional),
    writes: names(system.writes),
    on: names(system.on),
    runs_after: system.runsAfter,
    runs_before: system.runsBefore,
    priority: system.priority,
    timeout_ms: system.timeoutMs,
  };
}

/** One connection to the robot. */
class Session {
  attached = false;
  private readonly system: System;
  private readonly name: string;
  private readonly socket: Socket;
  private memory?: { file: number; answerAt: number };

  constructor(system: System, name: string, url: URL) {
    this.system = system;
    this.name = name;
    this.socket = new Socket(url, {
      type: "register",
      protocol,
      system: name,
      definition: definitionOf(system),
      shared_memory: process.env.COGNET_SHARED_MEMORY !== "off",
    });
  }

  async serve(): Promise<never> {
    try {
      for (;;) {
        await this.handle(JSON.parse((await this.socket.receive()) as string) as Message);
      }
    } finally {
      this.socket.close();
      if (this.memory) {
        closeSync(this.memory.file);
      }
    }
  }

  private async handle(message: Message): Promise<void> {
    if (message.type === "run") {
      await this.answer(message);
    } else if (message.type === "error" && this.attached) {
      console.error(message.message);
    } else if (message.type === "error") {
      throw message.retry ? new Error(message.message) : new Refused(message.message);
    } else if (message.type === "registered") {
      if (message.shared_memory) {
        this.share(message.shared_memory.path, message.shared_memory.answer_at);
      }
      this.attached = true;
      console.error(`attached as ${this.name}`);
    }
  }

  private share(path: string, answerAt: number): void {
    try {
      this.memory = { file: openSync(path, "r+"), answerAt };
    } catch {
      // The robot is on another machine, so arrays come as binary frames.
    }
    this.socket.send({ type: "ready", shared_memory: this.memory !== undefined });
  }

  private async answer(message: RunMessage): Promise<void> {
    const run = new Run(this.system, message, await this.receiveArrays(message));
    const result = { type: "result", run: message.run };
    try {
      await this.system.run(run, { ...(this.system.settings as object | undefined), ...message.settings });
      if (run.fault) {
        throw run.fault;
      }
    } catch (error) {
      console.error(error);
      this.socket.send({ ...result, error: String(error) || "the system threw an empty error" });
      return;
    }
    const bytes = run.encoder.arrays();
    const arrays = bytes.length > 0 ? { bytes: bytes.length, shared_at: this.writeShared(bytes) } : undefined;
    this.socket.send({ ...result, mutations: run.mutations, arrays });
    if (arrays && arrays.shared_at === undefined) {
      this.socket.send(bytes);
    }
  }

  // Node cannot map a file without a native add-on, so the bytes are copied out in one read.
  private async receiveArrays({ arrays }: RunMessage): Promise<ArrayBuffer> {
    if (arrays && this.memory && arrays.shared_at !== undefined) {
      const copy = Buffer.allocUnsafeSlow(arrays.bytes);
      readSync(this.memory.file, copy, 0, copy.length, arrays.shared_at);
      return copy.buffer as ArrayBuffer;
    }
    return arrays ? ((await this.socket.receive()) as ArrayBuffer) : new ArrayBuffer(0);
  }

  /** Returns where the bytes are in shared memory, or undefined if there is none or it is full. */
  private writeShared(bytes: Uint8Array): number | undefined {
    try {
      const memory = this.memory;
      const done = memory && writeSync(memory.file, bytes, 0, bytes.length, memory.answerAt) === bytes.length;
      return done ? memory.answerAt : undefined;
    } catch {
      return undefined;
    }
  }
}

/** A WebSocket hides why it could not connect, but a plain request is told. */
async function statusOf(url: URL): Promise<number | undefined> {
  try {
    const response = await fetch(url.href.replace(/^ws/, "http"), { signal: AbortSignal.timeout(2000) });
    await response.body?.cancel();
    return response.status;
  } catch {
    return undefined;
  }
}

/** Loads a system and serves the robot at COGNET_WORKER_URL for ever, reconnecting when it goes away. */
export async function main(name: string, load: () => Promise<{ default: System }>): Promise<never> {
  const address = process.env.COGNET_WORKER_URL ?? "";
  const url = new URL(address);
  url.searchParams.set("token", process.env.COGNET_TOKEN ?? "");
  delete process.env.COGNET_TOKEN; // so that programs which the system starts do not get it
  const system = (await load()).default;
  let lastProblem = "";
  for (let pause = 100; ; pause = Math.min(pause * 2, 2000)) {
    const session = new Session(system, name, url);
    const error = await session.serve().catch((reason: Error) => reason);
    if (session.attached) {
      [pause, lastProblem] = [100, ""];
    }
    const status = session.attached ? undefined : await statusOf(url);
    if (error instanceof Refused || status === 401) {
      console.error(status === 401 ? "the robot refused the token: set COGNET_TOKEN to its API token" : error.message);
      process.exit(exitRefused);
    }
    const problem = status === 400 ? "its coordinator is stopped" : error.message;
    if (problem !== lastProblem) {
      console.error(`waiting for ${address}: ${problem}`);
    }
    lastProblem = problem;
    await sleep(pause);
  }
}
