import { METRIC_NAMES, METRICS, type MetricName } from "@morphgrid/evaluation";
import {
  type Database,
  type ExperimentRecord,
  type RunRecord,
  runState,
  type Status,
  type Store,
} from "@morphgrid/store";
import { fixed, type Table } from "./table.ts";

export const STILL_IMPROVING = "still improving";
export const STILL_IMPROVING_NOTE =
  "Still improving: dev loss fell by over 1% in the last quarter of training, so more epochs may change the ranking.";

export type RunResult = Record<MetricName, number | null> & {
  run: string;
  cell: Record<string, string>;
  seed: number;
  status: Status;
  /** Why the run failed, or how far it is. */
  detail: string | null;
  stillImproving: boolean;
  /** On dev, a word, for the chosen weights. Losses cannot be compared across cells. */
  wordLoss: number | null;
  tagLoss: number | null;
  tagAccuracy: number | null;
  /** Where a segmenter is smaller than the settings say. */
  shortfalls: string[];
  signatures: Record<string, string>;
};

/** What every view of an experiment's results starts from. */
export interface Study {
  store: Store;
  database: Database;
  record: ExperimentRecord;
  testSet: string;
}

export function readResult({ store, database, testSet }: Study, run: RunRecord): RunResult {
  const { status, detail = null } = runState(store, run);
  const scores = database.scores(run.steps.score, testSet);
  const facts = Object.values(run.steps).map((key) => database.step(key)?.facts ?? {});
  const values = METRIC_NAMES.map((name) => [name, scores.find(({ metric }) => metric === name)?.value ?? null]);
  const trained = (database.step(run.steps.train)?.facts ?? {}) as Record<string, number | undefined>;
  return {
    run: run.name,
    cell: run.cell,
    seed: run.seed,
    status,
    ...(Object.fromEntries(values) as Record<MetricName, number | null>),
    detail,
    stillImproving: facts.some(({ stillImproving }) => stillImproving === true),
    wordLoss: trained.devLoss ?? null,
    tagLoss: trained.devTagLoss ?? null,
    tagAccuracy: trained.devTagAccuracy ?? null,
    shortfalls: [...new Set(facts.flatMap(({ shortfall }) => (shortfall ? String(shortfall) : [])))],
    signatures: Object.fromEntries(scores.map(({ metric, signature }) => [metric, signature])),
  };
}

export function readResults(study: Study): RunResult[] {
  return study.record.runs.map((run) => readResult(study, run));
}

const TAG_MEASURES = [
  ["wordLoss", "dev word loss"],
  ["tagLoss", "dev tag loss"],
  ["tagAccuracy", "dev tag accuracy"],
] as const;

export function resultsTable({ axes }: ExperimentRecord, results: readonly RunResult[]): Table {
  const signatures = results.flatMap((result) =>
    Object.entries(result.signatures).map(
      ([metric, signature]) => `${METRICS[metric as MetricName].label}: ${signature}`,
    ),
  );
  const measures = results.some(({ tagLoss }) => tagLoss !== null) ? TAG_MEASURES : [];
  return {
    columns: [
      ...axes.map((title) => ({ title })),
      { title: "seed", format: String },
      { title: "status" },
      ...METRIC_NAMES.map((name) => ({ title: METRICS[name].label, format: fixed(2) })),
      ...measures.map(([, title]) => ({ title, format: fixed(3) })),
      { title: "notes" },
    ],
    rows: results.map((result) => [
      ...axes.map((axis) => result.cell[axis]),
      result.seed,
      result.status,
      ...METRIC_NAMES.map((name) => result[name]),
      ...measures.map(([key]) => result[key]),
      [result.detail, result.stillImproving && STILL_IMPROVING, ...result.shortfalls].filter(Boolean).join("; "),
    ]),
    notes: [...(results.some((result) => result.stillImproving) ? [STILL_IMPROVING_NOTE] : []), ...new Set(signatures)],
  };
}
