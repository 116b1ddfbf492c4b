import { resolve } from "node:path";
import { InputError, listFolder, plural, shippedPath, suggest } from "@morphgrid/common";
import { plannerKey, reviewJobs } from "@morphgrid/pipeline";
import {
  type Archive,
  type ExperimentRecord,
  exportArchive,
  findExports,
  liveCoordinators,
  type RunRecord,
  type Store,
  stepKeys,
  stepState,
  storeArchive,
  updateDatabase,
} from "@morphgrid/store";
import { type Experiment, experimentName, loadExperiment, type Origin } from "../config/load.ts";
import { hashCorpora } from "../plan.ts";
import { planInStore } from "../running/pending.ts";
import { isFile, nameInStore, runsLeftOut } from "./record.ts";

function meansFile(given: string): boolean {
  return isFile(given) || /\.ya?ml$/i.test(given);
}

type Say = (message: string) => void;

/** The experiment to run for a file, a recorded name, or the name of one that ships with morphgrid. */
export async function findExperiment(
  store: Store,
  given: string,
  overrides: readonly string[],
  say: Say,
): Promise<Experiment> {
  const experiment = await loadGiven(store, given, overrides);
  const name = nameInStore(store, experiment.name, experiment.origin.file);
  if (name !== experiment.name) say(`Another file is recorded as ${experiment.name}, so this one is ${name}.`);
  return { ...experiment, name };
}

async function loadGiven(store: Store, given: string, overrides: readonly string[]): Promise<Experiment> {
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

/** The name under which an experiment is recorded, given that or its file. This needs none of its corpora. */
export async function findName(store: Store, given: string): Promise<string> {
  return meansFile(given) ? nameInStore(store, await experimentName(given), resolve(given)) : given;
}

/** What `run` would record for a file now. It throws if a corpus is missing. */
async function planFile(
  store: Store,
  name: string,
  file: string,
  { overrides = [], folder }: Partial<Origin> = {},
): Promise<ExperimentRecord> {
  const experiment = { ...(await loadExperiment(file, overrides, folder)), name };
  return planInStore(store, experiment, await hashCorpora(experiment)).record;
}

function unlessFaulty<T>(work: Promise<T>, onFault: (error: InputError) => void = () => {}): Promise<T | undefined> {
  return work.catch((error) => (error instanceof InputError ? void onFault(error) : Promise.reject(error)));
}

/** For a name, the experiment as it was last run. For a file, that file as it stands, with the last run's `--set`. */
export async function findRecord(store: Store, given: string, say: Say): Promise<ExperimentRecord> {
  const name = await findName(store, given);
  const recorded = store.experiment(name);
  const { overrides = [] } = recorded.origin ?? {};
  if (overrides.length > 0) say(`In force from the last run: ${overrides.map((one) => `--set ${one}`).join(" ")}`);
  if (!meansFile(given)) return recorded;
  const current = await unlessFaulty(planFile(store, name, given, recorded.origin), ({ message }) =>
    say(`${message}
So this is ${name} as it was last run, which the file may no longer be.`),
  );
  const left = current ? runsLeftOut(current, store).length : 0;
  if (left > 0)
    say(`${given} as it stands leaves out ${plural(left, "finished run")}. The name ${name} shows the last run.`);
  return current ?? recorded;
}

/** The steps of each recorded experiment's file as it stands, without any `--set`. */
export async function stepsOfFiles(store: Store): Promise<Record<string, string[]>> {
  const steps: Record<string, string[]> = {};
  for (const { name, origin } of store.experiments()) {
    const record = origin && (await unlessFaulty(planFile(store, name, origin.file)));
    steps[name] = [...(record ? stepKeys(record) : []), ...(record && !record.open ? [] : (origin?.earlier ?? []))];
  }
  return steps;
}

/** The results that a name stands for: an export, a folder of exports, or an experiment in the store. */
export async function findArchives(
  store: Store,
  given: string,
  say: Say,
): Promise<{ archive: Archive; folder?: string }[]> {
  const folders = store.findExperiment(given) ? [] : findExports(given);
  if (folders.length > 0) return folders.map((folder) => ({ archive: exportArchive(folder), folder }));
  const record = await findRecord(store, given, say);
  await refreshJobs(store);
  updateDatabase(store);
  return [{ archive: storeArchive(store, record) }];
}

/** The figures that an experiment's file declares now, which need no corpus. */
export async function declaredFigures(given: string, record: ExperimentRecord): Promise<ExperimentRecord["figures"]> {
  if (!isFile(given)) return record.figures;
  const overrides = record.origin?.overrides ?? [];
  return (await loadExperiment(given, overrides, record.origin?.folder)).figures;
}

/** What is not decided yet, and whether anything will go on to decide it. */
export function describeOpen({ name, open = [], tuning }: ExperimentRecord, store: Store): string[] {
  const failure = open.length > 0 && store.workspace(plannerKey(name)).read("failure");
  const trials = stepKeys({ runs: [], tuning }).map((key) => stepState(store, key));
  const inState = (wanted: string): string[] =>
    trials.flatMap(({ status, detail }) => (status === wanted ? String(detail) : []));
  return [
    ...open.map(({ question }) => `Still open: ${question}.`),
    ...inState("running").map((detail) => `A trial is at ${detail}.`),
    ...inState("failed").map((detail) => `A trial failed at ${detail}`),
    ...(failure ? [`The job that plans the next wave failed, so run the experiment again: ${failure.message}`] : []),
  ];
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
