/**
 * Write a cognet system in TypeScript.
 *
 *     import { system } from "cognet";
 *     import { drive, vision } from "components";
 *
 *     export default system({
 *       hasAll: [vision.Blobs],
 *       writes: [drive.Auto],
 *       run(tick) {
 *         for (const [, blobs] of tick.query(vision.Blobs)) {
 *           tick.set("self", drive.Auto, { linear: 0, angular: -blobs.largest.x });
 *         }
 *       },
 *     });
 */

// In a *.components.ts file, these give a field its exact type. A plain number is a float64.
export type int8 = number;
export type int16 = number;
export type int32 = number;
export type int64 = number;
export type uint8 = number;
export type uint16 = number;
export type uint32 = number;
export type uint64 = number;
export type float32 = number;
export type float64 = number;

export type NumberKind = "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" | "f32" | "f64";

/** How a value is built, as generated code tells it to the SDK. */
export type Layout = NumberKind | "bool" | "string" | Shape | { readonly items: Layout };

export interface Shape {
  readonly fields: Readonly<Record<string, Layout>>;
}

/** A constant from the generated module "components", whose values have the type T. */
export interface Component<T = unknown> extends Shape {
  readonly name: string;
  /** Never present: it only carries T. */
  readonly value?: T;
}

/** An entity's id, followed by the values of the components C. */
export type Row<C extends readonly Component[]> = [
  string,
  ...{ [I in keyof C]: C[I] extends Component<infer T> ? T : never },
];

/**
 * The world as it was when a run began. A run never sees its own writes. Touching a component that the
 * system did not declare throws, and fails the run even if the error is caught.
 */
export interface Tick {
  /** The tick whose values these are. */
  readonly number: number;
  /** That tick's time, in seconds on the robot's steady clock. */
  readonly now: number;
  /** Each entity that holds all these components, with their values, in the order of ids. */
  query<C extends readonly [Component, ...Component[]]>(...components: C): Row<C>[];
  /** One entity's component, if it has it. A resource is on the entity "world". */
  get<T>(entity: string, component: Component<T>): T | undefined;
  /** One entity's component as it was at the end of the tick before. */
  recall<T>(entity: string, component: Component<T>): T | undefined;
  /** The seconds since a component that is read was written; Infinity if it is absent. */
  age(entity: string, component: Component): number;
  /** Every value written since the last run, oldest first, each after its entity. */
  stream<T>(component: Component<T>): [string, T][];
  /** How many values are missing from a stream because the system fell behind. */
  lost(component: Component): number;
  /** Writes a component. Writes land together, and only if the run returns in time. */
  set<C extends Component>(entity: string, component: C, value: NonNullable<C["value"]>): void;
  /** Takes a component off an entity. */
  remove(entity: string, component: Component): void;
}

export interface System<Settings = unknown> {
  /** The system gets the entities that hold all of these. */
  readonly hasAll?: readonly Component[];
  /** Components on the entity "world". */
  readonly includeResources?: readonly Component[];
  /** Components on any entity. */
  readonly reads?: readonly Component[];
  /** Components as they were at the end of the last tick, such as the system's own state. */
  readonly recalls?: readonly Component[];
  /** Components of which it gets every value written since its last run. */
  readonly streams?: readonly Component[];
  /** Those of the above that may have no writer. */
  readonly optional?: readonly Component[];
  /** What it may set and remove. */
  readonly writes?: readonly Component[];
  /** What runs it: components, "clock" or a beat such as "10hz". By default, a change in what it reads. */
  readonly on?: readonly (Component | string)[];
  readonly runsAfter?: readonly string[];
  readonly runsBefore?: readonly string[];
  readonly priority?: number;
  /** How long a run may take; one second by default. */
  readonly timeoutMs?: number;
  /** Its settings, each at its default. A run gets them with the values from the config and from cognet tune. */
  readonly settings?: Settings;
  run(tick: Tick, settings: Settings): void | Promise<void>;
}

/**
 * Defines the system of this file, which must be its default export. Write the declarations out as
 * literals: the robot reads them without running the file.
 */
export function system<Settings = unknown>(definition: System<Settings>): System<Settings> {
  return definition;
}
