import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, sha256, writeJson } from "@morphgrid/common";
import { EXPORT_FILE, EXPORT_FORMAT, exportSchema, readExportFile } from "./export-file.ts";
import { exportSources } from "./export-sources.ts";
import {
  openExportedSteps,
  readExportedStep,
  removeStepFolders,
  type StepToExport,
  writeExportedSteps,
} from "./exported-steps.ts";
import { mergeRecords, relabelled } from "./merge.ts";
import { publicText, publicValue } from "./private.ts";
import { type ExperimentRecord, stepKeys } from "./records.ts";
import type { Store } from "./store.ts";

export interface ExportOptions {
  /** Adds the sources and references of the dev and test sets, which may be under licence. */
  withText?: boolean;
}

function readStoredStep(store: Store, key: string, { withText }: ExportOptions): StepToExport | undefined {
  const manifest = store.manifest(key);
  if (!manifest) return undefined;
  const texts: Record<string, string> = {};
  for (const [name, checksum] of Object.entries(manifest.files)) {
    const isText =
      manifest.kind === "testset" || (["corpus", "examples"].includes(manifest.kind) && /^(dev|test)\./.test(name));
    const path = join(store.folder(key, store.shelfOf(key)), name);
    if (!manifest.portable && !(isText && withText && existsSync(path))) continue;
    texts[name] = readFileSync(path, "utf8");
    if (sha256(texts[name]) !== checksum) throw new InputError(`${path} was changed after its step had finished.`);
  }
  const { settings, summary } = manifest;
  return { manifest: { ...manifest, ...publicValue({ settings, summary }) }, texts };
}

/** Later lines and long quotations may be corpus text. */
function withoutText(message: string, store: Store): string {
  return message
    .split("\n")[0]
    .replace(/"[^"]*"/g, (quoted) => (quoted.length > 40 ? '"…"' : quoted))
    .replaceAll(store.root, "STORE");
}

/** Writes an experiment's results. It only adds to an earlier export, so one from an emptier store loses nothing. */
export function exportExperiment(
  store: Store,
  current: ExperimentRecord,
  folder: string,
  options: ExportOptions = {},
): { finished: number; runs: number; notes: string[] } {
  const earlier = existsSync(join(folder, EXPORT_FILE)) ? readExportFile(folder) : undefined;
  const clash = (what: string): string =>
    `${folder} holds an export with ${what}. Delete it, or choose another folder.`;
  if (earlier && earlier.record.name !== current.name) throw new InputError(clash(`the name "${earlier.record.name}"`));
  const exported = earlier && openExportedSteps(folder, earlier.format);
  const finished = earlier?.record.runs.filter((run) => exported?.manifest(run.steps.score)) ?? [];
  const kept = relabelled(finished, current);
  // An axis may have been renamed too.
  const isRenamed = kept.every(({ cell }) => Object.keys(cell).sort().join() === current.axes.toSorted().join());
  const axes = isRenamed ? current.axes : (earlier?.record.axes ?? []);
  const experiment =
    earlier && kept.length > 0 ? mergeRecords(current, { ...earlier.record, axes, runs: kept }, clash) : current;

  const steps = new Map<string, StepToExport>();
  const failures: Record<string, string> = {};
  for (const key of stepKeys(experiment)) {
    const [ours, theirs] = [readStoredStep(store, key, options), exported && readExportedStep(exported, key)];
    const manifest = (ours ?? theirs)?.manifest;
    const failure = store.workspace(key).read("failure");
    if (manifest) {
      const same = Object.entries(theirs?.texts ?? {}).filter(([name, text]) => sha256(text) === manifest.files[name]);
      steps.set(key, { manifest, texts: { ...Object.fromEntries(same), ...ours?.texts } });
    } else if (failure) failures[key] = publicText(withoutText(failure.message, store));
  }
  const notes = exportSources(current, folder);
  mkdirSync(folder, { recursive: true });
  writeExportedSteps(folder, [...steps.values()]);
  const runs = experiment.runs.map((run) => ({ ...run, ...publicValue({ settings: run.settings, tuned: run.tuned }) }));
  const tuning = experiment.tuning?.map((own) => ({
    ...own,
    trials: own.trials.map((trial) => ({ ...trial, values: publicValue(trial.values) })),
  }));
  writeJson(
    join(folder, EXPORT_FILE),
    exportSchema.parse({ ...experiment, runs, tuning, format: EXPORT_FORMAT, failures }),
  );
  if (earlier?.format === 1) removeStepFolders(folder, [...steps.values()]);
  return { finished: runs.filter((run) => steps.has(run.steps.score)).length, runs: runs.length, notes };
}
