import { existsSync } from "node:fs";
import { hashFile, InputError, splitMember } from "@morphgrid/common";
import { formatOf } from "@morphgrid/corpora";
import { type FileHashes, Planner, type Step } from "@morphgrid/pipeline";
import { type ExperimentRecord, FORMAT } from "@morphgrid/store";
import { identifyVoikko } from "@morphgrid/tagging";
import type { Experiment } from "./config/load.ts";
import { mainMetric } from "./config/metrics.ts";
import { KINDS } from "./steps/kinds.ts";
import { VOIKKO } from "./steps/planner.ts";
import { planReinflection } from "./systems/reinflection/plan.ts";
import { planTranslation } from "./systems/translator/plan.ts";

export interface Plan {
  record: ExperimentRecord;
  /** Every step once, after its inputs. */
  steps: Step[];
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
  for (const [path, { where, inDataFolder, advice: own }] of new Map(cells.flatMap((cell) => [...cell.mentions]))) {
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

/** Pure: the same experiment and hashes give the same plan. */
export function planExperiment(experiment: Experiment, hashes: FileHashes): Plan {
  const planner = new Planner(KINDS, hashes);
  const { name, origin, axes, varied, baseline, figures, published, cells } = experiment;
  const runs = cells.flatMap((cell) =>
    cell.task === "translation" ? planTranslation(planner, name, cell) : planReinflection(planner, name, cell),
  );
  if (new Set(runs.map((run) => run.name)).size < runs.length) {
    throw new InputError(`${origin.file}: two cells get the same name, because of a "/" in their labels.`);
  }
  return {
    record: {
      format: FORMAT,
      name,
      origin,
      axes,
      varied,
      baseline,
      metric: mainMetric(cells),
      figures,
      published,
      runs,
    },
    steps: [...planner.steps.values()],
  };
}
