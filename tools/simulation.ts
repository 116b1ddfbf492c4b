import { groupBy, type Random, seededRandom, sum } from "@morphgrid/common";
import {
  analyseRun,
  analyseSystem,
  conclude,
  type Duel,
  familyOf,
  looksOf,
  raiseSeeds,
  type ScoredRun,
  shareVariance,
  testDuel,
} from "@morphgrid/evaluation";

/** A made-up experiment. Its scores are in units of the deviation between an ordinary cell's seeds. */
export interface Scenario {
  /** By how much each cell but the baseline is truly above it, or a way to draw that. */
  gaps: number[] | ((random: Random) => number[]);
  seeds: number | { min: number; max: number };
  /** The deviation of the difference between two cells from one test set to another. */
  testDeviation?: number;
  /** The share of the variance between seeds that comes from single sentences. */
  interaction?: number;
  /** The cell whose seeds vary three times as much. The baseline is 0. */
  noisy?: number;
  /** Sentences come in twelve documents, which hold half of their variance. The analysis is told so, or not. */
  documents?: "named" | "ignored";
  margin?: number;
}

export interface Rates {
  /** Shares of experiments: with a winner that is not truly ahead, and with an equivalence that is not truly within the margin. */
  falseWinner: number;
  falseEquivalent: number;
  /** Shares of comparisons: of the true differences that are found, and of all that get a right verdict. */
  power: number;
  settled: number;
  /** For each cell, on average. */
  seeds: number;
}

const SENTENCES = 72;
const DOCUMENTS = Array.from({ length: SENTENCES }, (_, i) => Math.floor(12 * (i / SENTENCES) ** 0.75));
const AVERAGE = { score: (totals: ArrayLike<number>): number => totals[0] / totals[1] };

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Gives a function that makes one more run of a cell, from per-sentence scores as `compare` gets them. */
function makeCells(scenario: Scenario, gaps: readonly number[], random: Random): (cell: number) => ScoredRun {
  const { testDeviation = 0, interaction = 0, noisy, documents } = scenario;
  const inflation = documents
    ? sum([...groupBy(DOCUMENTS, (id) => id).values()].map(({ length }) => length ** 2)) / SENTENCES
    : 1;
  function perSentence(deviation: number, inDocuments = false): number[] {
    const shared = inDocuments ? Array.from({ length: 12 }, () => normal(random)) : undefined;
    const scale = deviation * Math.sqrt(shared ? SENTENCES / (1 + inflation) : SENTENCES);
    return DOCUMENTS.map((id) => deviation && scale * (normal(random) + (shared?.[id] ?? 0)));
  }
  const difficulty = perSentence(3, Boolean(documents));
  const fits = [0, ...gaps].map((gap) =>
    perSentence(testDeviation / Math.SQRT2, Boolean(documents)).map((fit) => fit + gap),
  );
  return (cell) => {
    const deviation = cell === noisy ? 3 : 1;
    const luck = normal(random) * deviation * Math.sqrt(1 - interaction);
    const noise = perSentence(deviation * Math.sqrt(interaction));
    const counts = noise.map((value, i) => [luck + difficulty[i] + fits[cell][i] + value, 1]);
    return analyseRun(AVERAGE, counts, documents === "named" ? DOCUMENTS : undefined);
  };
}

/** Adds seeds as `run` does. Gives each verdict as the sign of a difference, or as a word; and the number of runs. */
export function runExperiment(
  cells: number,
  makeRun: (cell: number) => ScoredRun,
  { seeds, margin }: Pick<Scenario, "seeds" | "margin">,
): { verdicts: (number | "equivalent" | "open")[]; runs: number } {
  const looks = typeof seeds === "number" ? undefined : looksOf(seeds);
  const runs = Array.from({ length: cells }, (): ScoredRun[] => []);
  let wanted = runs.map(() => (typeof seeds === "number" ? seeds : seeds.min));
  while (true) {
    for (const [cell, own] of runs.entries()) while (own.length < wanted[cell]) own.push(makeRun(cell));
    const systems = shareVariance(runs.map((own) => analyseSystem(own, { looks })));
    const duels = systems.slice(1).map((system): Duel => [system, systems[0]]);
    const family = familyOf(duels);
    const raised = raiseSeeds(duels, family, margin);
    wanted = systems.map((system) => raised.get(system) ?? system.seeds);
    if (raised.size > 0) continue;
    const verdicts = duels.map((duel) => {
      const conclusion = conclude(testDuel(duel, family), margin);
      return conclusion === "different" ? Math.sign(duel[0].mean - duel[1].mean) : conclusion;
    });
    return { verdicts, runs: sum(wanted) };
  }
}

export function simulate(scenario: Scenario, experiments: number): Rates {
  const random = seededRandom(1);
  const totals = { falseWinner: 0, falseEquivalent: 0, found: 0, different: 0, right: 0, compared: 0, runs: 0 };
  for (let i = 0; i < experiments; i++) {
    const gaps = typeof scenario.gaps === "function" ? scenario.gaps(random) : scenario.gaps;
    const { verdicts, runs } = runExperiment(gaps.length + 1, makeCells(scenario, gaps, random), scenario);
    const isRight = verdicts.map((verdict, j) =>
      verdict === "equivalent" ? Math.abs(gaps[j]) < (scenario.margin ?? 0) : verdict === Math.sign(gaps[j]),
    );
    totals.falseWinner += Number(verdicts.some((verdict, j) => typeof verdict === "number" && !isRight[j]));
    totals.falseEquivalent += Number(verdicts.some((verdict, j) => verdict === "equivalent" && !isRight[j]));
    totals.found += verdicts.filter((verdict, j) => verdict === Math.sign(gaps[j])).length;
    totals.different += gaps.filter((gap) => gap !== 0).length;
    totals.right += isRight.filter(Boolean).length;
    totals.compared += gaps.length;
    totals.runs += runs;
  }
  return {
    falseWinner: totals.falseWinner / experiments,
    falseEquivalent: totals.falseEquivalent / experiments,
    power: totals.found / totals.different,
    settled: totals.right / totals.compared,
    seeds: totals.runs / (totals.compared + experiments),
  };
}
