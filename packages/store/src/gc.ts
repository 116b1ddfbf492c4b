import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Claim, errorCode, InputError, ifPresent, listFolder, sum, tryClaim } from "@morphgrid/common";
import { COLLECTING, liveCoordinators } from "./coordinators.ts";
import { type RunRecord, resultKeys, stepKeys } from "./records.ts";
import { stepState } from "./state.ts";
import { DISCARDED, MANIFEST_FILE, type Store } from "./store.ts";

export interface GcOptions {
  /** Experiments to strike from the record, with all that only they need. */
  forget?: readonly string[];
  /** Also removes the models and prepared text of finished runs. Their results stay. */
  models?: boolean;
  /** Also removes the results of runs that no recorded experiment has any more. */
  results?: boolean;
  /** Further steps to keep, by the name of an experiment: those of its file as it stands. */
  named?: Record<string, string[]>;
  dryRun?: boolean;
}

export interface Removal {
  /** Relative to the store. */
  path: string;
  reason: string;
  bytes: number;
}

const SHELVING = ".shelving";
const ABANDONED_MS = 60 * 60 * 1000;

function sizeOf(folder: string): number {
  const paths = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return sum(paths.map((path) => statSync(join(folder, path))).map((stats) => (stats.isFile() ? stats.size : 0)));
}

/** Frees disk space. Unless told otherwise, it keeps all that a recorded experiment refers to, and all results. */
export function collectGarbage(store: Store, options: GcOptions = {}): Removal[] {
  if (!store.exists()) return [];
  const claim = options.dryRun ? undefined : claimStore(store);
  try {
    return collect(store, options);
  } finally {
    claim?.release();
  }
}

/** On a full disk no claim can be written, but then no run can start either. */
function claimStore(store: Store): Claim | undefined {
  try {
    const claim = tryClaim(store.path(COLLECTING));
    if (!claim) throw new InputError("Another gc is at work on this store.");
    return claim;
  } catch (error) {
    if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") return undefined;
    throw error;
  }
}

/** Moves a step to `records` with its manifest alone. It frees space before it needs any, and can be taken up again. */
function shelve(store: Store, key: string): void {
  const [folder, target] = [store.folder(key) + SHELVING, store.folder(key, "records")];
  if (!existsSync(folder)) renameSync(store.folder(key), folder);
  for (const name of listFolder(folder)) if (name !== MANIFEST_FILE) rmSync(join(folder, name), { recursive: true });
  mkdirSync(dirname(target), { recursive: true });
  store.discard(target);
  renameSync(folder, target);
}

function collect(store: Store, { forget = [], models, results, named = {}, dryRun }: GcOptions): Removal[] {
  const busy = liveCoordinators(store)[0]?.experiment;
  const active = store.keys("work").find((key) => ["running", "queued"].includes(stepState(store, key).status));
  if ((busy ?? active) && !dryRun) {
    throw new InputError(`${busy ?? active} is running or queued. Let it finish, or cancel it, before gc.`);
  }
  const forgotten = new Set(forget.flatMap((name) => stepKeys(store.experiment(name))));
  const kept = store.experiments().filter(({ name }) => !forget.includes(name));
  const spared = Object.entries(named).flatMap(([name, keys]) => (forget.includes(name) ? [] : keys));
  const recorded = new Set([...kept.flatMap(stepKeys), ...spared]);
  const isFinished = (run: RunRecord): boolean => resultKeys(run).every((key) => store.hasFiles(key));
  // While a decision is open, any of an experiment's models or texts may be built on.
  const unfinished = new Set(
    kept.flatMap((record) => stepKeys(record.open ? record : { runs: record.runs.filter((run) => !isFinished(run)) })),
  );

  const removals: Removal[] = [];
  function remove(place: string, name: string, reason: string, first?: () => void): void {
    removals.push({ path: join(place, name), reason, bytes: sizeOf(store.path(place, name)) });
    if (dryRun) return;
    first?.();
    rmSync(store.path(place, name), { recursive: true, force: true });
  }

  if (!dryRun) for (const name of new Set(forget)) store.forgetExperiment(name);
  for (const name of listFolder(store.path("tmp"))) {
    if (Date.now() - statSync(store.path("tmp", name)).mtimeMs > ABANDONED_MS) remove("tmp", name, "left behind");
  }
  for (const place of ["steps", "records", "work"] as const) {
    for (const name of listFolder(store.path(place))) {
      if (name.endsWith(DISCARDED)) remove(place, name, "left behind");
      if (name.endsWith(SHELVING)) remove(place, name, "left behind", () => shelve(store, name.split(".")[0]));
    }
    for (const key of store.keys(place)) {
      const discard = (): void => store.discard(store.path(place, key));
      const unwanted = !recorded.has(key) && (results || forgotten.has(key) || place === "work");
      const spare = place === "steps" && (recorded.has(key) ? models && !unfinished.has(key) : true);
      const manifest = spare ? store.manifest(key) : undefined;
      if (unwanted) remove(place, key, "in no recorded experiment", discard);
      else if (place === "work" && store.hasFiles(key)) remove(place, key, "left behind");
      else if (manifest && !manifest.portable) {
        const reason = recorded.has(key) ? "its runs are finished" : "in no recorded experiment; results stay";
        remove(place, key, reason, () => shelve(store, key));
      }
    }
  }
  if (!dryRun) rmSync(store.path("slurm"), { recursive: true, force: true });
  return removals;
}
