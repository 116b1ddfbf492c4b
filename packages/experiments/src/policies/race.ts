/*
 * Early dropping. Successive halving would keep whatever leads early, and so always prefer less dropout. Here trials are
 * compared by where their curves are heading, and the benefit of the doubt goes to the one that is behind.
 */
import { mean, sum } from "@morphgrid/common";

export interface Standing {
  /** Whether it would go on training. */
  paused: boolean;
  /** Empty, if it diverged. */
  curve: readonly { update: number; devScore: number; devLoss: number }[];
}

/** All further doublings of the training are taken to add at most this many times what the last one did. */
const GAIN_TO_COME = 2;
/** And to a rival at least this many times. */
const RIVAL_GAIN = 1.5;
/** So many trials with the best prospects are compared only with scores that a rival has already reached. */
const FAVOURITES = 2;
/** A trial that has ended this close to the best stays, for the real decoding to decide. */
const CLOSE = 1;
/** A trial that could win by less than this is not worth its time. */
const NEGLIGIBLE = 0.2;
/** While its dev loss falls by more than this a doubling, a trial's score may not have taken off yet. */
const FALLING_LOSS = 0.15;

const bestOf = ({ curve }: Standing): number => Math.max(...curve.map(({ devScore }) => devScore));

/** By how much a figure has changed with the last doubling, from a line through its values. */
function lastSlope({ curve }: Standing, name: "devScore" | "devLoss"): number {
  const xs = curve.map(({ update }) => Math.log2(update / curve[curve.length - 1].update));
  const distances = xs.slice(0, -1).map((x) => Math.abs(x + 1));
  const first = distances.indexOf(Math.min(...distances));
  const centre = mean(xs.slice(first));
  const centred = xs.slice(first).map((x) => x - centre);
  return sum(centred.map((x, i) => x * curve[first + i][name])) / sum(centred.map((x) => x ** 2));
}

/** The least that it is credited with as a rival, and the most that it may come to. */
function prospectsOf(trial: Standing): { floor: number; ceiling: number } {
  const [{ paused, curve }, best] = [trial, bestOf(trial)];
  if (!paused) return { floor: best, ceiling: best + CLOSE };
  if (curve.length < 2) return { floor: best, ceiling: Infinity };
  const gain = Math.max(0, lastSlope(trial, "devScore"));
  const mayTakeOff = -lastSlope(trial, "devLoss") > FALLING_LOSS * Math.abs(curve[curve.length - 1].devLoss);
  return { floor: best + RIVAL_GAIN * gain, ceiling: mayTakeOff ? Infinity : best + GAIN_TO_COME * gain - NEGLIGIBLE };
}

/** Which of these trials stay in the race. The one that leads now always does. */
export function survivors(trials: readonly Standing[]): boolean[] {
  const prospects = trials.map(prospectsOf);
  const [leading, expected] = [trials.map(bestOf), prospects.map(({ floor }) => floor)].map((all) => Math.max(...all));
  return prospects.map(({ ceiling }, i) => {
    const isFavourite = prospects.filter((other) => other.ceiling > ceiling).length < FAVOURITES;
    return bestOf(trials[i]) === leading || ceiling > (isFavourite ? leading : expected);
  });
}
