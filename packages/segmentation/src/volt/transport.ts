import { sum } from "@morphgrid/common";
import type { Merge } from "../bpe/symbols.ts";

/*
 * The optimal transport that VOLT's own program computes, from characters (rows) to merges
 * (columns). The two sides' masses differ, so the scalings drift apart until they overflow or the
 * iterations run out. The program takes the last finite ones, and so do we.
 */

const ITERATIONS = 500;
const MASS_FLOOR = 1e-4;
const COST_PER_RANK = 0.001;
/** The kernel where a merge lacks a character. It is tiny, but carries the characters that no merge has. */
const FAR = Math.exp(-100);

export interface Candidate {
  merge: Merge;
  frequency: number;
}

export interface Transport {
  /** Σ P ln(1 + P) over the plan. */
  score: number;
  /** The most that any character sends to each merge. */
  peaks: Float64Array;
}

interface Column {
  mass: number;
  /** The kernel at `rows`, the characters of the merge's line in a codes file. */
  near: number;
  rows: number[];
}

function scale(rowMasses: readonly number[], columns: readonly Column[]): [Float64Array, Float64Array] {
  let u = new Float64Array(rowMasses.length).fill(1 / rowMasses.length);
  let v = new Float64Array(columns.length).fill(1 / columns.length);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const [nextU, nextV] = [new Float64Array(u.length), new Float64Array(v.length)];
    const fromAll = FAR * sum(u);
    let toAll = 0;
    for (let j = 0; j < columns.length; j++) {
      const { mass, near, rows } = columns[j];
      let inflow = fromAll;
      for (const i of rows) inflow += (near - FAR) * u[i];
      nextV[j] = mass / inflow;
      toAll += FAR * nextV[j];
      for (const i of rows) nextU[i] += (near - FAR) * nextV[j];
    }
    for (let i = 0; i < u.length; i++) nextU[i] = 1 / ((nextU[i] + toAll) / rowMasses[i]);
    if (!Number.isFinite(toAll) || !nextU.every(Number.isFinite)) break;
    [u, v] = [nextU, nextV];
  }
  return [u, v];
}

export function transport(characters: ReadonlyMap<string, number>, candidates: readonly Candidate[]): Transport {
  const rowOf = new Map([...characters.keys()].map((character, i) => [character, i]));
  const [allCharacters, allMerges] = [sum(characters.values()), sum(candidates.map(({ frequency }) => frequency))];
  const columns = candidates.map(({ merge, frequency }, j): Column => {
    const line = [...merge.join(" ")];
    const rows = [...new Set(line)].flatMap((character) => rowOf.get(character) ?? []);
    return { mass: (frequency / allMerges) * line.length + MASS_FLOOR, near: Math.exp(-COST_PER_RANK * j), rows };
  });
  const [u, v] = scale(
    Array.from(characters.values(), (count) => count / allCharacters + MASS_FLOOR),
    columns,
  );
  let score = 0;
  const kernel = new Float64Array(u.length);
  const peaks = Float64Array.from(columns, ({ near, rows }, j) => {
    kernel.fill(FAR);
    for (const i of rows) kernel[i] = near;
    let peak = 0;
    for (let i = 0; i < u.length; i++) {
      const sent = u[i] * kernel[i] * v[j];
      if (1 + sent > 1) score += sent * Math.log(1 + sent);
      if (sent > peak) peak = sent;
    }
    return peak;
  });
  return { score, peaks };
}
