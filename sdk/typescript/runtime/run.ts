// One run of a system: what it was given, and what it writes.

import type { Component, Row, System, Tick } from "../cognet/index";
import { decode, Encoder } from "./values";

/** Values by component's name, then by entity. */
type Tables<T> = Record<string, Record<string, T>>;

export interface RunMessage {
  type: "run";
  run: number;
  tick: number;
  now: number;
  settings?: Record<string, unknown>;
  entities: { entity_id: string; components: Record<string, unknown> }[];
  resources: Record<string, unknown>;
  reads: Tables<unknown>;
  recalls: Tables<unknown>;
  ages: Tables<number>;
  streams: Record<string, { lost: number; values: { entity_id: string; value: unknown }[] }>;
  arrays?: { bytes: number; shared_at?: number };
}

interface Mutation {
  entity_id: string;
  set_components?: Record<string, unknown>;
  remove_components?: string[];
}

/** An entity may be called "constructor", which every object seems to have. */
function own<T>(table: Record<string, T>, entity: string): T | undefined {
  return Object.hasOwn(table, entity) ? table[entity] : undefined;
}

export class Run implements Tick {
  readonly number: number;
  readonly now: number;
  readonly mutations: Mutation[] = [];
  readonly encoder = new Encoder();
  /** Set when the system touched something undeclared. */
  fault?: Error;
  private readonly message: RunMessage;
  private readonly arrays: ArrayBuffer;
  private readonly reads: Tables<unknown>;
  private readonly writes: Record<string, string>;

  constructor(system: System, message: RunMessage, arrays: ArrayBuffer) {
    this.message = message;
    this.arrays = arrays;
    this.number = message.tick;
    this.now = message.now;
    this.writes = Object.fromEntries((system.writes ?? []).map(({ name }) => [name, name]));
    this.reads = {};
    for (const { name } of system.hasAll ?? []) {
      this.reads[name] = Object.fromEntries(message.entities.map((e) => [e.entity_id, e.components[name]]));
    }
    for (const { name } of system.includeResources ?? []) {
      this.reads[name] = { ...this.reads[name], ...(name in message.resources && { world: message.resources[name] }) };
    }
    Object.assign(this.reads, message.reads);
  }

  query<C extends readonly [Component, ...Component[]]>(...components: C): Row<C>[] {
    const tables = components.map((component) => this.declared(this.reads, component, "hasAll or reads"));
    return Object.keys(tables[0] ?? {})
      .sort()
      .filter((entity) => tables.every((table) => Object.hasOwn(table, entity)))
      .map((entity): unknown => [entity, ...components.map((component) => this.get(entity, component))]) as Row<C>[];
  }

  get<T>(entity: string, component: Component<T>): T | undefined {
    return this.value(component, own(this.declared(this.reads, component, "hasAll or reads"), entity));
  }

  recall<T>(entity: string, component: Component<T>): T | undefined {
    return this.value(component, own(this.declared(this.message.recalls, component, "recalls"), entity));
  }

  age(entity: string, component: Component): number {
    return own(this.declared(this.message.ages, component, "hasAll or reads"), entity) ?? Infinity;
  }

  stream<T>(component: Component<T>): [string, T][] {
    const { values } = this.declared(this.message.streams, component, "streams");
    return values.map((item) => [item.entity_id, decode(component, item.value, this.arrays) as T]);
  }

  lost(component: Component): number {
    return this.declared(this.message.streams, component, "streams").lost;
  }

  set(entity: string, component: Component, value: unknown): void {
    const name = this.declared(this.writes, component, "writes");
    const encoded = this.encoder.encode(component, value, name);
    this.mutations.push({ entity_id: entity, set_components: { [name]: encoded } });
  }

  remove(entity: string, component: Component): void {
    this.mutations.push({ entity_id: entity, remove_components: [this.declared(this.writes, component, "writes")] });
  }

  private value<T>(component: Component<T>, json: unknown): T | undefined {
    return json === undefined ? undefined : (decode(component, json, this.arrays) as T);
  }

  private declared<T>(table: Record<string, T>, component: Component, key: string): T {
    const entry = table[component.name];
    if (entry === undefined) {
      this.fault = new Error(`${component.name} is not declared: add it to ${key}`);
      throw this.fault;
    }
    return entry;
  }
}
