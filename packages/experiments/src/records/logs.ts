import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, listFolder } from "@morphgrid/common";
import { keySchema, kindOf, LOG_FILE, type Store, stepKeys, stepState } from "@morphgrid/store";
import { findName, findRun, refreshJobs } from "./find.ts";

async function findSteps(store: Store, given: string): Promise<string[]> {
  if (keySchema.safeParse(given).success) return [given];
  if (!store.findExperiment(given) && !(existsSync(given) && /\.ya?ml$/i.test(given))) {
    return stepKeys({ runs: [findRun(store.runs(), given)] });
  }
  const record = store.experiment(await findName(store, given));
  await refreshJobs(store);
  return stepKeys(record).filter((key) => ["failed", "running"].includes(stepState(store, key).status));
}

/** The logs of a step, of a run's steps, or of an experiment's failed and running steps. */
export async function findLogs(store: Store, given: string, kind?: string): Promise<string[]> {
  const read = (path: string): string => ifPresent(() => readFileSync(path, "utf8")) ?? "";
  const keys = (await findSteps(store, given)).filter((key) => !kind || kindOf(key) === kind);
  const logs = keys.map((key) => {
    if (store.hasFiles(key)) return read(join(store.folder(key), LOG_FILE));
    const workspace = store.workspace(key);
    const log = read(workspace.logFile);
    const failure = workspace.read("failure")?.message;
    if (!failure || log.includes(failure)) return log;
    // The step could not log this itself, so its Slurm job may know more.
    const jobs = listFolder(store.path("slurm")).filter((name) => name.includes(key) && name.endsWith(".log"));
    return `${log}${jobs.map((name) => read(store.path("slurm", name))).join("")}${key} failed: ${failure}\n`;
  });
  return logs.filter((log) => log !== "");
}
