// Components to and from JSON, guided by their generated layouts.

import type { Layout, NumberKind } from "../cognet/index";

const arrayClasses = {
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

/** Stands in JSON for an array whose bytes travel beside the message. */
interface ArrayReference {
  kind: NumberKind;
  length: number;
  offset: number;
}

function isNumber(layout: Layout): layout is NumberKind {
  return typeof layout === "string" && layout in arrayClasses;
}

/** Builds a value. Its large arrays are views of `arrays`. */
export function decode(layout: Layout, value: unknown, arrays: ArrayBuffer): unknown {
  if (typeof layout === "string") {
    return isNumber(layout) ? Number(value) : value; // "NaN" and very large integers come as strings
  }
  if ("fields" in layout) {
    const fields = value as Record<string, unknown>;
    // An older robot lacks the fields that were added since.
    const present = Object.entries(layout.fields).filter(([name]) => Object.hasOwn(fields, name));
    return Object.fromEntries(present.map(([name, field]) => [name, decode(field, fields[name], arrays)]));
  }
  const items = layout.items;
  if (!isNumber(items)) {
    return (value as unknown[]).map((item) => decode(items, item, arrays));
  }
  if (typeof value === "string") {
    return new Uint8Array(Buffer.from(value, "base64"));
  }
  if (Array.isArray(value)) {
    const big = items === "i64" || items === "u64";
    return big ? new arrayClasses[items](value.map(BigInt)) : new arrayClasses[items](value.map(Number));
  }
  const { offset, length } = value as ArrayReference;
  return new arrayClasses[items](arrays, offset, length);
}

/** Turns values into JSON, and gathers the bytes of their arrays. */
export class Encoder {
  private readonly parts: Uint8Array[] = [];
  private size = 0;

  encode(layout: Layout, value: unknown, path: string): unknown {
    if (value === undefined) {
      return undefined; // a field that is left out is zero
    }
    if (typeof layout === "string") {
      const wanted = isNumber(layout) ? Number.isFinite(value) : typeof value !== "bigint";
      if (!wanted) {
        throw new TypeError(`${path}: ${String(value)} is not a ${isNumber(layout) ? "finite number" : layout}`);
      }
      return value;
    }
    if ("fields" in layout) {
      const fields = Object.entries(value as object).map(([name, given]): [string, unknown] => {
        const field = Object.hasOwn(layout.fields, name) ? layout.fields[name] : undefined;
        if (field === undefined) {
          throw new TypeError(`${path} has no field ${name}: it has ${Object.keys(layout.fields).join(", ")}`);
        }
        return [name, this.encode(field, given, `${path}.${name}`)];
      });
      return Object.fromEntries(fields);
    }
    const items = layout.items;
    if (isNumber(items) && value instanceof arrayClasses[items]) {
      return this.add(items, value);
    }
    // Any other list goes as JSON, so that the robot checks that each item fits.
    return Array.from(value as Iterable<unknown>, (item) => this.encode(items, item, path));
  }

  arrays(): Uint8Array {
    return Buffer.concat(this.parts);
  }

  private add(kind: NumberKind, array: ArrayBufferView & { length: number }): ArrayReference {
    const offset = this.size;
    const copy = new Uint8Array(Math.ceil(array.byteLength / 8) * 8); // the system may reuse its array
    copy.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    this.parts.push(copy);
    this.size += copy.length;
    return { kind, length: array.length, offset };
  }
}
