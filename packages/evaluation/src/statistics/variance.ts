import { groupBy, mean, sum } from "@morphgrid/common";
import { type Metric, type SentenceCounts, sumCounts } from "../metric.ts";
import { MAX_DEGREES } from "./distributions.ts";

/** A run's score, and the part in it of each unit of the test set: a sentence, or a document. */
export interface ScoredRun {
  score: number;
  /** Jackknife influences: they add up to 0, and their squares to the score's sampling variance. */
  influences: Float64Array;
  /** One less than the number of units, or fewer if those are of unequal sizes. */
  testDegrees: number;
}

/** A system's runs, one for each seed, on one test set. */
export interface System extends Omit<ScoredRun, "score"> {
  seeds: number;
  /** It is one given system, and so has no variance from seeds. */
  fixed: boolean;
  /** If seeds are added while its verdict is open: the numbers of them at which it is looked at. */
  looks?: readonly number[];
  mean: number;
  /** The variance of `mean` from the choice of seeds. */
  seedVariance: number;
  seedDegrees: number;
  /** The degrees of freedom of all the runs that `seedVariance` draws on. */
  sharedDegrees: number;
  /** The part of `seedVariance` which is seeds differing by chance on single units. */
  interaction: number;
}

/** With `documents`, an id for each sentence, whole documents are left out in turn. One document alone is no sample. */
export function analyseRun(
  metric: Pick<Metric, "score">,
  counts: SentenceCounts,
  documents?: readonly unknown[],
): ScoredRun {
  const totals = sumCounts(counts);
  const groups = documents ? [...groupBy(counts.keys(), (i) => documents[i]).values()] : [];
  const units = groups.length > 1 ? groups.map((lines) => sumCounts(lines.map((i) => counts[i]))) : counts;
  const rest = new Float64Array(totals.length);
  const without = Float64Array.from(units, (row: ArrayLike<number>) => {
    for (let i = 0; i < rest.length; i++) rest[i] = totals[i] - row[i];
    return metric.score(rest);
  });
  const centre = mean(without);
  const scale = Math.sqrt(1 - 1 / units.length);
  const effective =
    units === counts ? counts.length : counts.length ** 2 / sum(groups.map(({ length }) => length ** 2));
  return {
    score: metric.score(totals),
    influences: without.map((score) => (centre - score) * scale),
    testDegrees: Math.max(1, effective - 1),
  };
}

export function squaredDistance(a: Float64Array, b?: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - (b ? b[i] : 0)) ** 2;
  return total;
}

/**
 * A two-way analysis of variance, seeds by units. The interaction is a floor for the seed variance, should the seeds
 * agree by luck. With one seed the variances are NaN, unless the system is `fixed`.
 */
export function analyseSystem(
  runs: readonly ScoredRun[],
  { fixed = false, looks }: Partial<Pick<System, "fixed" | "looks">> = {},
): System {
  const seeds = runs.length;
  const average = mean(runs.map((run) => run.score));
  const influences = new Float64Array(runs[0].influences.length);
  for (const run of runs) for (let i = 0; i < influences.length; i++) influences[i] += run.influences[i] / seeds;
  const divisor = fixed ? 1 : seeds * (seeds - 1);
  const interaction = sum(runs.map((run) => squaredDistance(run.influences, influences))) / divisor;
  return {
    seeds,
    fixed,
    looks,
    mean: average,
    influences,
    testDegrees: runs[0].testDegrees,
    seedVariance: Math.max(interaction, sum(runs.map((run) => (run.score - average) ** 2)) / divisor),
    seedDegrees: seeds - 1,
    sharedDegrees: seeds - 1,
    interaction,
  };
}

/** Whether its error can be estimated. */
export function isTestable({ seeds, fixed }: System): boolean {
  return fixed || seeds > 1;
}

/** An estimate with its two sources of error. */
export interface Estimate {
  value: number;
  seedVariance: number;
  seedDegrees: number;
  testVariance: number;
  testDegrees: number;
}

/** Satterthwaite's is 2. With few seeds that names too many winners where one system varies far more than the other. */
const SHARE_POWER = 1.6;

/** The spread between seeds and the spread between units both contain the interaction, so it is taken out of the second. */
export function combine(value: number, systems: readonly System[], unitVariance: number): Estimate {
  const varying = systems.filter(({ seedVariance }) => seedVariance > 0);
  const seedVariance = sum(varying.map((system) => system.seedVariance));
  const testVariance = Math.max(0, unitVariance - sum(varying.map((system) => system.interaction)));
  const uncertainty = sum(varying.map((own) => (own.seedVariance / seedVariance) ** SHARE_POWER / own.seedDegrees));
  const available = Math.max(sum(systems.map(({ seeds }) => seeds - 1)), ...systems.map((own) => own.sharedDegrees));
  return {
    value,
    seedVariance,
    seedDegrees: varying.length > 0 ? Math.min(available, 1 / uncertainty) : MAX_DEGREES,
    testVariance,
    testDegrees: systems[0].testDegrees,
  };
}

export function estimateMean(system: System): Estimate {
  return combine(system.mean, [system], squaredDistance(system.influences));
}

/** A system and its baseline, on one test set. */
export type Duel = readonly [system: System, baseline: System];

export function estimateDifference([system, baseline]: Duel): Estimate {
  return combine(
    system.mean - baseline.mean,
    [system, baseline],
    squaredDistance(system.influences, baseline.influences),
  );
}

/** A system as it would be with more seeds, if its mean and the spread of its seeds stayed as they are. */
export function withSeeds(system: System, seeds: number): System {
  const added = system.fixed ? 0 : seeds - system.seeds;
  if (added <= 0) return system;
  const { seedVariance, seedDegrees, sharedDegrees } = system;
  const variance = (seedVariance * system.seeds) / seeds;
  return {
    ...system,
    seeds,
    seedVariance: variance,
    seedDegrees: seedDegrees + added,
    sharedDegrees: sharedDegrees + added,
  };
}
