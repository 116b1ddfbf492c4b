import { mean } from "@morphgrid/common";
import type { RunRecord, Status } from "@morphgrid/store";
import { metricsOf, type Study, scoreOf, scoreStep } from "./study.ts";

export const COLLAPSED = "posterior collapsed";

export interface RunResult {
  /** Each metric's score, or null. */
  [metric: string]: unknown;
  run: string;
  cell: Record<string, string>;
  seed: number;
  set: string;
  status: Status;
  /** Why the run failed, or how far it is. */
  detail: string | null;
  /** The chosen value of each tuned setting; null until its cell's trials have ended. */
  tuned: Record<string, unknown> | null;
  stillImproving: boolean;
  /** The points that doubling the training would add on dev, as far as the curve shows. */
  expectedGain: number | null;
  epochs: number | null;
  /** Where and how it was trained, such as "fp32 on a CPU". */
  platform: string | null;
  /** On dev, a word, for the chosen weights. Losses cannot be compared across cells. */
  wordLoss: number | null;
  tagLoss: number | null;
  tagAccuracy: number | null;
  /** The percentage of the set's source words that the model read with `<unk>`, and of the output's words that have it. */
  unknownRate: number | null;
  unknownOutputRate: number | null;
  parameters: number | null;
  /** Of the chosen weights. */
  bestEpoch: number | null;
  /** Where a segmenter is smaller than the settings say, or a model's latent variables collapsed. */
  shortfalls: string[];
  signatures: Record<string, string>;
}

export function readResult(study: Study, run: RunRecord, metrics: readonly string[] = []): RunResult {
  const { status, detail = null } = study.state(run);
  const scores = metrics.map((metric) => ({ metric, ...scoreOf(study, scoreStep(run, metric), metric) }));
  const factsOf = (role: string): Record<string, unknown> => study.manifest(run.steps[role])?.facts ?? {};
  const trained = factsOf("train") as {
    stillImproving?: boolean;
    expectedGain?: number;
    epochs?: number;
    device?: string;
    precision?: string;
    devLoss?: number;
    devTagLoss?: number;
    devTagAccuracy?: number;
    parameters?: number;
    bestUpdate?: number;
    collapsed?: true;
  };
  const shortfalls = ["sourceSegmenter", "targetSegmenter", "chosen"].flatMap((role) => factsOf(role).shortfall ?? []);
  if (trained.collapsed) shortfalls.push(COLLAPSED);
  const best = study.manifest(run.steps.train)?.curve?.find(({ update }) => update === trained.bestUpdate);
  return {
    run: run.name,
    cell: run.cell,
    seed: run.seed,
    set: study.testSet,
    status,
    ...Object.fromEntries(scores.map(({ metric, value }) => [metric, value ?? null])),
    detail,
    tuned: run.tuned === undefined ? {} : run.tuned,
    stillImproving: trained.stillImproving ?? false,
    expectedGain: trained.expectedGain ?? null,
    epochs: trained.epochs ?? null,
    platform: trained.device ? `${trained.precision} on a ${trained.device === "cpu" ? "CPU" : "GPU"}` : null,
    wordLoss: trained.devLoss ?? null,
    tagLoss: trained.devTagLoss ?? null,
    tagAccuracy: trained.devTagAccuracy ?? null,
    unknownRate: ((factsOf("draft").unknownRate ?? factsOf("translate").unknownRate) as number) ?? null,
    unknownOutputRate: (factsOf("score").unknownOutputRate as number) ?? null,
    parameters: trained.parameters ?? null,
    bestEpoch: best?.epoch ?? null,
    shortfalls: [...new Set(shortfalls.map(String))],
    signatures: Object.fromEntries(scores.flatMap(({ metric, signature }) => (signature ? [[metric, signature]] : []))),
  };
}

export function readResults(study: Study): RunResult[] {
  const metrics = metricsOf(study.record);
  return study.record.runs.map((run) => readResult(study, run, metrics));
}

/** How large a model is, and how long it takes to learn. */
export type Effort = Pick<RunResult, "parameters" | "bestEpoch">;

export function meanOf(values: readonly unknown[]): number | null {
  const numbers = values.filter((value) => typeof value === "number");
  return numbers.length > 0 ? mean(numbers) : null;
}

export function meanEffort(runs: readonly Effort[]): Effort {
  return { parameters: meanOf(runs.map((run) => run.parameters)), bestEpoch: meanOf(runs.map((run) => run.bestEpoch)) };
}
