/// <reference path="../jstat.d.ts" />
import jStat from "jstat";

/** Beyond this, Student's t is the normal distribution for every purpose here. */
export const MAX_DEGREES = 10_000;
/** The normal distribution's tails are computed no further. */
export const SMALLEST_P = 1e-14;

export const normalBelow = (z: number): number => jStat.normal.cdf(z, 0, 1);
/** Two-sided, as all p-values and levels are here. */
export const normalP = (z: number): number => 2 * normalBelow(-Math.abs(z));
export const normalLimit = (p: number): number => -jStat.normal.inv(Math.max(SMALLEST_P, p) / 2, 0, 1);
export const studentP = (t: number, degrees: number): number => 2 * jStat.studentt.cdf(-Math.abs(t), degrees);
export const studentLimit = (p: number, degrees: number): number => -jStat.studentt.inv(p / 2, degrees);
export const chiSquareQuantile = (share: number, degrees: number): number => jStat.chisquare.inv(share, degrees);

/** Where a falling function comes down to `value`, by bisection. */
export function solveFalling(falling: (x: number) => number, value: number, from: number, to: number): number {
  let [low, high] = [from, to];
  for (let i = 0; i < 32; i++) {
    const middle = (low + high) / 2;
    if (falling(middle) > value) low = middle;
    else high = middle;
  }
  return high;
}

/** For the few critical values that an experiment needs again and again. */
export function remembered<Inputs extends unknown[]>(
  compute: (...inputs: Inputs) => number,
): (...inputs: Inputs) => number {
  const known = new Map<string, number>();
  return (...inputs) => {
    const key = JSON.stringify(inputs);
    if (!known.has(key)) known.set(key, compute(...inputs));
    return known.get(key) as number;
  };
}
