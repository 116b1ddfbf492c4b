import { statSync } from "node:fs";
import { InputError, listFolder, plural, shippedPath, suggest } from "@morphgrid/common";
import {
  type Archive,
  type ExperimentRecord,
  exportArchive,
  findExports,
  liveCoordinators,
  type RunRecord,
  type Store,
  storeArchive,
  updateDatabase,
} from "@morphgrid/store";
import { type Experiment, experimentName, loadExperiment } from "./file/load.ts";
import { reviewJobs } from "./slurm/review.ts";

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

function meansFile(given: string): boolean {
  return isFile(given) || /\.ya?ml$/i.test(given);
}

/** The experiment to run for a file, a recorded name, or the name of one that ships with morphgrid. */
export async function findExperiment(store: Store, given: string, overrides: readonly string[]): Promise<Experiment> {
  if (meansFile(given)) return loadExperiment(given, overrides);
  const shipped = listFolder(shippedPath("experiments")).map((file) => file.replace(/\.yaml$/, ""));
  const record = store.findExperiment(given);
  const origin = record?.origin;
  if (origin && isFile(origin.file) && !origin.file.startsWith(shippedPath("experiments"))) {
    return loadExperiment(
      origin.file,
      [...origin.overrides, ...overrides],
      overrides.length > 0 ? undefined : origin.folder,
    );
  }
  if (shipped.includes(given)) return loadExperiment(shippedPath("experiments", `${given}.yaml`), overrides);
  if (record)
    throw new InputError(`The file of "${given}" is not known on this machine. Give its path instead of the name.`);
  throw new InputError(
    `"${given}" is neither a file nor a known experiment. ${suggest(given, [...store.experimentNames(), ...shipped])}`,
  );
}

/** The record of an experiment as it was last run, given its name or its file. */
export async function findRecord(store: Store, given: string): Promise<ExperimentRecord> {
  return store.experiment(meansFile(given) ? await experimentName(given) : given);
}

/** The results that a name stands for: an export, a folder of exports, or an experiment in the store. */
export async function findArchives(store: Store, given: string): Promise<{ archive: Archive; folder?: string }[]> {
  const folders = store.findExperiment(given) ? [] : findExports(given);
  if (folders.length > 0) return folders.map((folder) => ({ archive: exportArchive(folder), folder }));
  const record = await findRecord(store, given);
  await refreshJobs(store);
  updateDatabase(store);
  return [{ archive: storeArchive(store, record) }];
}

/** The figures that an experiment's file declares now, which need not wait for the next run. */
export async function declaredFigures(given: string, record: ExperimentRecord): Promise<ExperimentRecord["figures"]> {
  if (!isFile(given)) return record.figures;
  const overrides = record.origin?.overrides ?? [];
  return (await loadExperiment(given, overrides, record.origin?.folder)).figures;
}

/** Notes how Slurm jobs have ended since anyone last looked. Returns false if Slurm cannot be asked. */
export async function refreshJobs(store: Store): Promise<boolean> {
  // A waiting "run" looks after its own jobs, and may submit them again.
  const watched = liveCoordinators(store).map(({ experiment }) => experiment);
  const keys = store.keys("work").filter(
    (key) =>
      !store
        .workspace(key)
        .read("submission")
        ?.owners.some((name) => watched.includes(name)),
  );
  return reviewJobs(store, keys).then(
    () => true,
    () => false,
  );
}

export function matchRuns(runs: readonly RunRecord[], given: string): RunRecord[] {
  return runs.filter(({ name }) => `/${name}/`.includes(`/${given}/`));
}

/** A run by its whole name, or by an end of it that only one run has, such as `bpe/seed1`. */
export function findRun(runs: readonly RunRecord[], given: string): RunRecord {
  const matches = matchRuns(runs, given);
  const run = matches.find(({ name }) => name === given) ?? (matches.length === 1 ? matches[0] : undefined);
  if (run) return run;
  if (matches.length > 0)
    throw new InputError(`"${given}" fits ${plural(matches.length, "run")}. Name one, such as ${matches[0].name}.`);
  const names = runs.map(({ name }) => name);
  throw new InputError(`There is no run "${given}". ${suggest(given, names) || "Run an experiment first."}`);
}
