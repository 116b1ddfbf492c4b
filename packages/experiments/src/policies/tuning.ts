import { groupBy } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import type { Manifest, TuningRecord } from "@morphgrid/store";
import type { Cell } from "../config/load.ts";
import type { PlannedCell } from "../planning/cell.ts";
import type { Planner } from "../steps/planner.ts";
import { type Standing, survivors } from "./race.ts";

export const TUNING = "which values of tune are best on dev";

/** With other settings, validation would not measure the same thing in every trial. */
const COMPARABLE = /^(model(?!\.kind$)|training|segmentation|tagging|decoding)\b/;

export interface Candidate {
  values: Record<string, unknown>;
  planned: PlannedCell;
}

type Trial = TuningRecord["trials"][number];

/** Trains the trials in rounds that double in length, and drops those that will not catch up. False while a round is open. */
function race(planner: Planner, trials: readonly Trial[], train: (trial: number, pause: number) => string): boolean {
  const standings = new Map<Trial, Standing>();
  for (let pause = 0; ; pause++) {
    const left = trials.filter(({ dropped }) => !dropped);
    const going = left.filter((trial) => standings.get(trial)?.paused ?? true);
    if (left.length === 1 || going.length === 0) return true;
    for (const trial of going) {
      trial.train = train(trials.indexOf(trial), pause);
      trial.steps.push(trial.train);
    }
    const manifests = planner.consult(
      TUNING,
      going.map((trial) => trial.train as string),
    );
    if (!manifests) return false;
    for (const [i, { facts, curve = [] }] of manifests.entries())
      standings.set(going[i], { paused: Boolean(facts.paused), curve: curve as unknown as Standing["curve"] });
    for (const [i, stays] of survivors(left.map((trial) => standings.get(trial) as Standing)).entries())
      if (!stays) left[i].dropped = true;
  }
}

/** The first of the best, so that the order in the file breaks a tie. */
function bestByScore(manifests: readonly Manifest[], metric: string): number {
  const merits = manifests.map(({ scores = [] }) => {
    const { value, signature } = scores.find((score) => score.metric === metric) ?? scores[0];
    return scaleOf(metric, signature).lowerIsBetter ? -value : value;
  });
  return merits.indexOf(Math.max(...merits));
}

/** Plans a cell's trials, with its first seed and on dev alone. Gives the candidate that won, once one has. */
export function planTuning(
  planner: Planner,
  { labels, seeds: [seed] }: Cell,
  all: readonly Candidate[],
  metric: string,
): { tuning?: TuningRecord; winner?: Candidate } {
  // Values that make no difference to this cell need no trials.
  const candidates = [...groupBy(all, ({ planned }) => planned.recipe).values()].map(([first]) => first);
  if (candidates.length === 1) return { winner: { ...candidates[0], values: {} } };
  const label = (i: number): string => [...Object.values(labels), `trial${i + 1}`].join("/");
  const trials = candidates.map(({ values }): Trial => ({ values, steps: [] }));
  const canRace = candidates.every(
    ({ values, planned }) => planned.pausable && Object.keys(values).every((path) => COMPARABLE.test(path)),
  );

  function choose(): number | undefined {
    if (canRace && !race(planner, trials, (i, pause) => candidates[i].planned.pause(seed, label(i), pause)))
      return undefined;
    const finalists = [...trials.keys()].filter((i) => !trials[i].dropped);
    const scores = finalists.map((i) => {
      const { train, score } = candidates[i].planned.onDev(seed, label(i), metric);
      Object.assign(trials[i], { train, score }).steps.push(score);
      return score;
    });
    if (finalists.length === 1) return finalists[0];
    const manifests = planner.consult(TUNING, scores);
    return manifests && finalists[bestByScore(manifests, metric)];
  }

  const chosen = choose();
  const tuning = {
    cell: labels,
    chosen,
    trials: trials.map((trial) => ({ ...trial, steps: planner.neededFor(trial.steps) })),
  };
  return { tuning, winner: chosen === undefined ? undefined : candidates[chosen] };
}
