import { mean, seededRandom, sum } from "@morphgrid/common";
import { type Standing, survivors } from "../packages/experiments/src/policies/race.ts";
import { normal } from "./simulation.ts";

const VALUES = 8;
/** The first pause, and the validations of a run with 3,000 pairs, in epochs. */
const FIRST_PAUSE = 14.4;
const VALIDATIONS = [8, 16, 24, 32, 39, 47, 55, 63, 71, 80, 90, 101, 113, 127, 142, 160, 179, 201, 226, 254, 285, 320];

/**
 * Tunes over eight values that are like rates of dropout: each learns more slowly than the one before, and the best lies
 * anywhere among them. Real trials of 3,000 pairs gave the shape: 32 to 200 epochs, and 6 points from best to worst.
 * Gives the cost as a share of eight full runs, and the points by which the choice is under the best of those.
 */
export function simulateTuning(experiments: number): { cost: number; regret: number } {
  const random = seededRandom(1);
  const outcomes = Array.from({ length: experiments }, () => {
    const best = random() * (VALUES - 1);
    const curves = Array.from({ length: VALUES }, (_, value) => {
      const [level, end] = [33 - 0.3 * (value - best) ** 2 + 0.3 * normal(random), 32 * 1.3 ** value];
      // It gains 1.4 points in its last doubling, as a run does that has just converged.
      const scoreAt = (epoch: number): number => level + 2.5 - 2.5 * (end / epoch) ** 0.64;
      return VALIDATIONS.filter((epoch) => epoch <= 1.06 * end).map((update) => ({
        update,
        devScore: scoreAt(update) + 0.2 * normal(random),
        devLoss: 7,
      }));
    });
    const reached = curves.map(() => 0);
    let left = [...curves.keys()];
    for (let pause = FIRST_PAUSE; left.length > 1 && left.some((i) => reached[i] < curves[i].length); pause *= 2) {
      for (const i of left)
        reached[i] = Math.min(curves[i].length, curves[i].filter(({ update }) => update < pause).length + 1);
      const standings = left.map(
        (i): Standing => ({ paused: reached[i] < curves[i].length, curve: curves[i].slice(0, reached[i]) }),
      );
      const stays = survivors(standings);
      left = left.filter((_, i) => stays[i]);
    }
    for (const i of left) reached[i] = curves[i].length;
    const finals = curves.map((curve) => Math.max(...curve.map(({ devScore }) => devScore)));
    return {
      cost:
        sum(curves.map((curve, i) => curve[reached[i] - 1].update)) /
        sum(curves.map((curve) => curve[curve.length - 1].update)),
      regret: Math.max(...finals) - Math.max(...left.map((i) => finals[i])),
    };
  });
  return { cost: mean(outcomes.map(({ cost }) => cost)), regret: mean(outcomes.map(({ regret }) => regret)) };
}
