import type { int8, uint64 } from "cognet";

/** Its names mean something in some language, and its text holds "quotes", a \ and a """. */
export interface IMUTrap {
  from: string;
  type: "1st" | "a b" | "a-b" | "self" | 'say "hi"';
  self: boolean;
  float: number;
  str: string;
  int: int8;
  Empty: Empty;
  weight: number;
  huge: uint64[];
  grid: number[][];
  modes: ("on" | "off")[];
  pair: [Empty, Empty];
  // Ends a comment: */
  words: readonly string[];
}

export type Empty = {};
