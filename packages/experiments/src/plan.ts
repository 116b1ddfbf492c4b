import { existsSync } from "node:fs";
import { hashFile, InputError, splitMember, sum } from "@morphgrid/common";
import { formatOf } from "@morphgrid/corpora";
import { type FileHashes, type Graph, Planner } from "@morphgrid/pipeline";
import { type Archive, type ExperimentRecord, FORMAT, type RunRecord, stepKeys } from "@morphgrid/store";
import { identifyVoikko } from "@morphgrid/tagging";
import type { ResolvedCell } from "./config/cell.ts";
import { allMentions, type Cell, type Experiment } from "./config/load.ts";
import { mainMetric } from "./config/metrics.ts";
import { planData } from "./data/plan.ts";
import { type PlannedCell, planCell } from "./planning/cell.ts";
import { addSeeds, SEEDS } from "./policies/seeds.ts";
import { type Candidate, planTuning } from "./policies/tuning.ts";
import { KINDS } from "./steps/kinds.ts";
import { VOIKKO } from "./steps/planner.ts";

export interface Plan extends Graph {
  record: ExperimentRecord;
  /** How many trainings could run at once. It is the same in every wave, since the number of threads follows from it. */
  width: number;
  /** The trainings that open seeds may yet add: so many like the step with this key. */
  mayFollow: { like: string; count: number }[];
}

/**
 * Hashes all bytes every time: size and modification time miss some edits. `onMissing` lets a dry
 * run go on without a corpus that is not there yet.
 */
export async function hashCorpora(
  { cells, obtain }: Experiment,
  onMissing?: (message: string) => void,
): Promise<FileHashes> {
  const hashes = new Map<string, string>();
  for (const [path, { where, inDataFolder, advice: own }] of allMentions(cells)) {
    const { file, member = "" } = splitMember(path);
    if (existsSync(file)) {
      // Equal bytes read otherwise under another ending, so the format is part of a file's identity.
      hashes.set(path, `${await hashFile(file)} ${formatOf(path)} ${member}`.trimEnd());
      continue;
    }
    const advice = [inDataFolder && "Set MORPHGRID_DATA to the folder that holds your corpora.", own, obtain?.trim()];
    const message = [`${where}: there is no file ${file}.`, ...advice].filter(Boolean).join(" ");
    if (!onMissing) throw new InputError(message);
    onMissing(message);
    hashes.set(path, `missing ${path}`);
  }
  const annotations = cells.flatMap((cell) => (cell.task === "translation" ? Object.values(cell.annotation) : []));
  if (annotations.some((one) => one && "voikko" in one)) hashes.set(VOIKKO, await identifyVoikko());
  return hashes;
}

const NOTHING_DONE = { manifest: () => undefined, text: () => undefined };

/** Pure: the same experiment, hashes and finished steps give the same plan. */
export function planExperiment(
  experiment: Experiment,
  hashes: FileHashes,
  finished: Pick<Archive, "manifest" | "text"> = NOTHING_DONE,
): Plan {
  const planner = new Planner(KINDS, hashes, finished.manifest);
  const { name, origin, axes, varied, baseline, figures, published, cells } = experiment;
  const metric = mainMetric(cells);
  const outline = { format: FORMAT, name, origin, axes, varied, baseline, metric, figures, published } as const;
  const dataOf = planData(planner, cells);

  const planned = cells.map((cell) => {
    const plan = (own: ResolvedCell): PlannedCell => planCell(planner, name, own, cell.labels, dataOf(cell));
    const candidates = cell.trials?.map((trial) => ({ values: trial.values, planned: plan(trial) }));
    const { tuning, winner } = candidates
      ? planTuning(planner, cell, candidates, metric)
      : { tuning: undefined, winner: { planned: plan(cell) } };
    const { run } = (winner ?? (candidates as Candidate[])[0]).planned;
    const tuned = tuning && (tuning.trials[tuning.chosen ?? -1]?.values ?? null);
    const planRun = (seed: number): RunRecord => ({ ...planner.assuming(winner, () => run(seed)), tuned });
    return { cell, tuning, planRun, runs: cell.seeds.map(planRun) };
  });
  const width = widthOf(planned);
  addSeeds(planner, planned, outline, finished);

  const runs = planned.flatMap((own) => own.runs);
  if (new Set(runs.map((run) => run.name)).size < runs.length) {
    throw new InputError(`${origin.file}: two cells get the same name, because of a "/" in their labels.`);
  }
  const tuning = planned.flatMap((own) => own.tuning ?? []);
  const { steps, open } = planner.graph(stepKeys({ runs, tuning }));
  const mayFollow = planned.flatMap(({ cell, runs: [{ steps: first }, ...others] }) => {
    const count = (cell.settings.seeds?.max ?? 0) - 1 - others.length;
    return count > 0 && first.train && open.some(({ question }) => question === SEEDS)
      ? { like: first.train, count }
      : [];
  });
  const record = {
    ...outline,
    runs,
    tuning: tuning.length > 0 ? tuning : undefined,
    open: open.length > 0 ? open : undefined,
  };
  return { record, steps, open, width, mayFollow };
}

function widthOf(planned: readonly { cell: Cell; runs: RunRecord[] }[]): number {
  const plain = planned.flatMap(({ cell, runs }) =>
    cell.trials ? [] : runs.flatMap(({ steps }) => steps.train ?? []),
  );
  return (
    new Set(plain).size +
    sum(planned.map(({ cell: { trials, seeds } }) => (trials ? Math.max(trials.length, seeds.length) : 0)))
  );
}
