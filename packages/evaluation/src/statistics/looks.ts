/*
 * Wang and Tsiatis's boundary, for a comparison that is looked at again as seeds are added. The error from the test set
 * is the same at every look, so the looks are closer in information than in seeds, and cost less than in the textbook.
 */
import { normalBelow, normalP, remembered, solveFalling } from "./distributions.ts";

/** The boundary falls with this power of the information: 0 is Pocock's, and 0.5 O'Brien and Fleming's. */
const SHAPE = 0.25;
const CELLS = 80;

/** The numbers of seeds at which to look: one more each time, and a quarter more once that is more. */
export function looksOf({ min, max }: { min: number; max: number }): number[] {
  return min >= max ? [max] : [min, ...looksOf({ min: Math.max(min + 1, Math.round(1.25 * min)), max })];
}

/** The share of the last look's information that each has, if `testShare` of the last one's variance is the test set's. */
export function informationAt(looks: readonly number[], testShare: number): number[] {
  // Rounded down, which errs on the safe side. Above the cap, the steps would be too fine to integrate.
  const share = Math.min(0.8, Math.floor(20 * testShare) / 20);
  return looks.map((seeds) => 1 / (share + ((1 - share) * looks[looks.length - 1]) / seeds));
}

/** A look's limit for z, as a multiple of the last one's. */
export function heightAt(information: number, shape = SHAPE): number {
  return information ** -shape;
}

/** The chance of crossing the boundary at any look when there is no difference, by Armitage's recursion. */
export function crossingChance(lastLimit: number, information: readonly number[], shape = SHAPE): number {
  if (information.length === 1) return normalP(lastLimit);
  let [chance, before] = [0, 0];
  /** Where the sum of the evidence may be, for paths that have not crossed yet. */
  let paths = [{ at: 0, mass: 1 }];
  for (const now of information) {
    const [limit, step] = [lastLimit * heightAt(now, shape) * Math.sqrt(now), Math.sqrt(now - before)];
    for (const { at, mass } of paths)
      chance += mass * (normalBelow((at - limit) / step) + normalBelow((-at - limit) / step));
    const [earlier, width] = [paths, (2 * limit) / CELLS];
    paths = Array.from({ length: CELLS }, (_, i) => {
      const at = (i + 0.5) * width - limit;
      let density = 0;
      for (const from of earlier) density += from.mass * Math.exp(-(((at - from.at) / step) ** 2) / 2);
      return { at, mass: (density * width) / (step * Math.sqrt(2 * Math.PI)) };
    });
    before = now;
  }
  return Math.min(1, chance);
}

/** The last look's limit for z at which all looks together have this level. */
export const lastLimitFor = remembered((level: number, information: readonly number[]) =>
  solveFalling((limit) => crossingChance(limit, information), level, 0, 8),
);
