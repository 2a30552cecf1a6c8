import type { float32, int64 } from "cognet"
import type { body } from "components";

type Side =
  | "left"
  | 'far_right'

/**
 * Sample has one field of every sort.
 */
export interface Sample {
  valid: boolean // @required
  readonly side: Side;
  /** To the nearest thing. @unit m @min 0 @max 12.5 */
  range: float32,
  count: int64; raw: Uint8Array;
  depths: Uint16Array
  "corner": readonly [number, number];
  marks: Array<{ label: string }>
  force: body.Vec3; // @unit N
}
