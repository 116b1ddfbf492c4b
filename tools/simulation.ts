import { type Random, seededRandom } from "@morphgrid/common";
import { analyseRun, analyseSystem, compareSystems, SIGNIFICANCE, type System } from "@morphgrid/evaluation";

/** A made-up comparison. Deviations and the gap are in units of the deviation between seeds. */
export interface Scenario {
  seeds: number;
  /** The deviation of the difference between the systems from one test set to another. */
  testDeviation: number;
  gap?: number;
  /** The share of the variance between seeds that comes from single sentences. */
  interaction?: number;
  /** How many times as much one system's seeds vary as the other's. */
  imbalance?: number;
  comparisons?: number;
}

const SENTENCES = 150;
const AVERAGE = { score: (totals: ArrayLike<number>): number => totals[0] / totals[1] };

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** How often `compare` names a winner, from per-sentence scores as it gets them. With a gap, the right one. */
export function shareOfVerdicts(scenario: Scenario, trials = 5000): number {
  const { seeds, testDeviation, gap = 0, interaction = 0, imbalance = 1, comparisons = 1 } = scenario;
  const random = seededRandom(1);
  const perSentence = (deviation: number): number[] =>
    Array.from({ length: SENTENCES }, () => deviation && normal(random) * deviation * Math.sqrt(SENTENCES));

  function system(level: number, seedDeviation: number, difficulty: number[]): System {
    const fit = perSentence(testDeviation / Math.SQRT2);
    const runs = Array.from({ length: seeds }, () => {
      const luck = normal(random) * seedDeviation * Math.sqrt(1 - interaction);
      const noise = perSentence(seedDeviation * Math.sqrt(interaction));
      return analyseRun(
        AVERAGE,
        noise.map((value, i) => [level + luck + difficulty[i] + fit[i] + value, 1]),
      );
    });
    return analyseSystem(runs);
  }

  const deviation = Math.sqrt(2 / (1 + imbalance ** 2));
  let verdicts = 0;
  for (let trial = 0; trial < trials; trial++) {
    const difficulty = perSentence(3);
    const [baseline, other] = [system(0, deviation, difficulty), system(gap, deviation * imbalance, difficulty)];
    const { p, low } = compareSystems(other, baseline, comparisons);
    if (p < SIGNIFICANCE && (gap === 0 || low > 0)) verdicts++;
  }
  return verdicts / trials;
}
