import type { Merge } from "../bpe/symbols.ts";

export type Point = { score: number } & Record<string, number>;

/** A way to choose how many of BPE's merges to keep. */
export interface Search {
  measure(size: number): Point;
  /** The size with the largest gain over the one before it wins. */
  gain(point: Point, previous: Point): number;
  mergesFor(size: number): Merge[];
}
