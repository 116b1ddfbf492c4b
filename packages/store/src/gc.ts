import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError, ifPresent, listFolder, sum } from "@morphgrid/common";
import { liveCoordinators } from "./coordinators.ts";
import { resultKeys, stepKeys } from "./records.ts";
import { stepState } from "./state.ts";
import type { Store } from "./store.ts";

export interface GcOptions {
  /** Experiments to strike from the record, with all that only they need. */
  forget?: readonly string[];
  /** Also removes the models and prepared text of finished runs. Their results stay. */
  models?: boolean;
  /** Also removes the results of runs that no recorded experiment has any more. */
  results?: boolean;
  dryRun?: boolean;
}

export interface Removal {
  /** Relative to the store. */
  path: string;
  reason: string;
  bytes: number;
}

const ABANDONED_MS = 60 * 60 * 1000;

function sizeOf(folder: string): number {
  const paths = ifPresent(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [];
  return sum(paths.map((path) => statSync(join(folder, path))).map((stats) => (stats.isFile() ? stats.size : 0)));
}

/** Frees disk space. Unless told otherwise, it keeps all that a recorded experiment refers to, and all results. */
export function collectGarbage(
  store: Store,
  { forget = [], models = false, results = false, dryRun = false }: GcOptions = {},
): Removal[] {
  if (!store.exists()) return [];
  const busy = liveCoordinators(store)[0]?.experiment;
  const active = store.keys("work").find((key) => ["running", "queued"].includes(stepState(store, key).status));
  if ((busy ?? active) && !dryRun) {
    throw new InputError(`${busy ?? active} is running or queued. Let it finish, or cancel it, before gc.`);
  }
  const forgotten = new Set(forget.flatMap((name) => stepKeys(store.experiment(name))));
  const runs = store.experiments().flatMap((record) => (forget.includes(record.name) ? [] : record.runs));
  const recorded = new Set(stepKeys({ runs }));
  const unfinished = new Set(
    stepKeys({ runs: runs.filter((run) => !resultKeys(run).every((key) => store.hasFiles(key))) }),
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
    for (const key of store.keys(place)) {
      const discard = (): void => store.discard(store.path(place, key));
      const unwanted = !recorded.has(key) && (results || forgotten.has(key) || place === "work");
      const spare = place === "steps" && (recorded.has(key) ? models && !unfinished.has(key) : true);
      const manifest = spare ? store.manifest(key) : undefined;
      if (unwanted) remove(place, key, "in no recorded experiment", discard);
      else if (place === "work" && store.hasFiles(key)) remove(place, key, "left behind");
      else if (manifest && !manifest.portable) {
        remove(
          place,
          key,
          recorded.has(key) ? "its runs are finished" : "in no recorded experiment; results stay",
          () => {
            store.publish(store.scratch(), manifest, "records");
            discard();
          },
        );
      }
    }
  }
  if (!dryRun) rmSync(store.path("slurm"), { recursive: true, force: true });
  return removals;
}
