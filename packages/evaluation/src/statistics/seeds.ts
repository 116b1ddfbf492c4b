/* Which systems need more seeds, and whether any number would do. */
import { normalBelow } from "./distributions.ts";
import type { Family } from "./family.ts";
import { atLastLook, conclude, errorOf, halfWidth, looksAt, SIGNIFICANCE, testDuel } from "./inference.ts";
import { type Duel, estimateDifference, type System, withSeeds } from "./variance.ts";

/** A comparison gets no more seeds once its chance of a verdict, with all that it may have, is lower than this. */
const FUTILE = 0.15;
const MOST_SEEDS = 100;

/** The predictive power: the last look's estimate lies around the present one, by the error that seeds can take away. */
function chanceOfVerdict(duel: Duel, family: Family, margin = 0): number {
  const [now, last] = [estimateDifference(duel), testDuel(atLastLook(duel), family)];
  const spread = Math.sqrt(Math.max(0, errorOf(now) ** 2 - errorOf(last.estimate) ** 2));
  const within = (limit: number): number =>
    normalBelow((limit - now.value) / spread) - normalBelow((-limit - now.value) / spread);
  const different = halfWidth(last);
  const equivalent = Math.max(0, Math.min(different, margin - halfWidth(last, 2 * SIGNIFICANCE)));
  return spread > 0 ? 1 - within(different) + within(equivalent) : 0;
}

/** The number of seeds to raise each system to, for the comparisons that are open and can still be settled. */
export function raiseSeeds(duels: readonly Duel[], family: Family, margin?: number): Map<System, number> {
  const raised = new Map<System, number>();
  for (const duel of duels) {
    const { looks, seeds } = looksAt(duel);
    const next = looks.find((look) => look > seeds);
    if (!next || conclude(testDuel(duel, family), margin) !== "open" || chanceOfVerdict(duel, family, margin) < FUTILE)
      continue;
    for (const system of duel) {
      const wanted = Math.min(next, system.looks?.at(-1) ?? 0);
      if (wanted > (raised.get(system) ?? system.seeds)) raised.set(system, wanted);
    }
  }
  return raised;
}

/**
 * How many seeds to add to both systems for a verdict, if the difference and the spread of seeds stay as they are.
 * Nothing, if a hundred in all would not do: the test set is then too small.
 */
export function seedsToSettle([system, baseline]: Duel, family: Family, margin?: number): number | undefined {
  const present = Math.min(...[system, baseline].map(({ seeds, fixed }) => (fixed ? Infinity : seeds)));
  const settles = (seeds: number): boolean =>
    conclude(
      { estimate: estimateDifference([withSeeds(system, seeds), withSeeds(baseline, seeds)]), family },
      margin,
    ) !== "open";
  if (present >= MOST_SEEDS || !settles(MOST_SEEDS)) return undefined;
  let seeds = present + 1;
  while (!settles(seeds)) seeds++;
  return seeds - present;
}

/** In points, for one example: the median over the shipped studies of how much a difference between cells varies. */
const DEVIATIONS = { sentences: 6, words: 28 };

/** The test sentences with which two equal systems are found equivalent four times in five, given seeds enough. */
export function sentencesToSettle(margin: number, metric: string): number {
  const deviation = metric === "accuracy" ? DEVIATIONS.words : DEVIATIONS.sentences;
  return Math.ceil((((1.645 + 1.282) * deviation) / margin) ** 2 / 10) * 10;
}
