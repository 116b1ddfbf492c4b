import type { TuningRecord } from "@morphgrid/store";
import type { Labels, Study } from "./study.ts";

export interface TrialResult {
  cell: Labels;
  values: Record<string, unknown>;
  status: "chosen" | "finished" | "dropped" | "diverged" | "failed" | "pending";
  epochs: number | null;
  /** With greedy search, at the best validation. Trials are dropped by this. */
  validationScore: number | null;
  /** By the experiment's metric. The choice goes by this. */
  devScore: number | null;
  /** For the chosen trial: the settings whose best value may lie outside those tried. */
  edges: string[];
}

/** No setting goes below zero, so that is no edge. */
function edgesOf({ trials }: TuningRecord, values: Record<string, unknown>): string[] {
  return Object.keys(values).filter((path) => {
    const tried = trials.map((trial) => trial.values[path]).filter((value) => typeof value === "number");
    const ends = [Math.min(...tried), Math.max(...tried)];
    return ends[0] < ends[1] && values[path] !== 0 && ends.includes(values[path] as number);
  });
}

export function readTrials({ record, manifest, failure }: Study): TrialResult[] {
  return (record.tuning ?? []).flatMap((tuning) =>
    tuning.trials.map(({ values, steps, train, score, dropped }, i) => {
      const { epochs = null, devScore: validationScore = null } = (manifest(train)?.facts ?? {}) as Record<
        string,
        number
      >;
      const devScore = manifest(score)?.scores?.find(({ metric }) => metric === record.metric)?.value ?? null;
      const isChosen = i === tuning.chosen;
      const open = steps.some((key) => !manifest(key) && failure(key)) ? "failed" : "pending";
      const ended = manifest(train)?.facts.diverged ? "diverged" : "dropped";
      const status = isChosen ? "chosen" : dropped ? ended : devScore === null ? open : "finished";
      return {
        cell: tuning.cell,
        values,
        status,
        epochs,
        validationScore,
        devScore,
        edges: isChosen ? edgesOf(tuning, values) : [],
      };
    }),
  );
}
