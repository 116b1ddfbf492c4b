import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, writeAtomically, writeJson } from "@morphgrid/common";
import { EXPORT_FILE, exportSchema, mergeRecords, readChecked } from "./export-file.ts";
import { type ExperimentRecord, type RunRecord, stepKeys } from "./records.ts";
import { MANIFEST_FILE, type Store } from "./store.ts";

export interface ExportOptions {
  /** Adds the sources and references of the dev and test sets, which may be under licence. */
  withText?: boolean;
}

/** Writes an experiment's results as text files. It only adds to an earlier export, so one from an emptier store loses nothing. */
export function exportExperiment(
  store: Store,
  current: ExperimentRecord,
  folder: string,
  options: ExportOptions = {},
): { finished: number; runs: number } {
  const earlier = existsSync(join(folder, EXPORT_FILE))
    ? readChecked(join(folder, EXPORT_FILE), exportSchema)
    : undefined;
  const clash = (what: string): string =>
    `${folder} holds an export with ${what}. Delete it, or choose another folder.`;
  if (earlier && earlier.name !== current.name) throw new InputError(clash(`the name "${earlier.name}"`));
  const isExported = (run: RunRecord): boolean => existsSync(join(folder, "steps", run.steps.score));
  const experiment = earlier
    ? mergeRecords(current, { ...earlier, runs: earlier.runs.filter(isExported) }, clash)
    : current;
  mkdirSync(join(folder, "steps"), { recursive: true });
  // The files have checksums, so git must not change their line ends.
  writeFileSync(join(folder, "steps", ".gitattributes"), "* -text\n");
  const failures: Record<string, string> = {};
  for (const key of stepKeys(experiment)) {
    const shelf = store.shelfOf(key);
    const manifest = store.manifest(key);
    if (!shelf || !manifest) {
      const failure = store.workspace(key).read("failure");
      // Later lines and long quotations may be corpus text.
      if (failure)
        failures[key] = failure.message
          .split("\n")[0]
          .replace(/"[^"]*"/g, (quoted) => (quoted.length > 40 ? '"…"' : quoted))
          .replaceAll(store.root, "STORE");
      continue;
    }
    const target = join(folder, "steps", key);
    mkdirSync(target, { recursive: true });
    for (const name of Object.keys(manifest.files)) {
      const isText = ["corpus", "examples"].includes(manifest.kind) && /^(dev|test)\./.test(name);
      const path = join(store.folder(key, shelf), name);
      if (manifest.portable || (isText && options.withText && existsSync(path)))
        writeAtomically(join(target, name), readFileSync(path));
    }
    writeJson(join(target, MANIFEST_FILE), manifest);
  }
  const { origin: _, ...portable } = experiment;
  writeJson(join(folder, EXPORT_FILE), { ...portable, failures });
  return { finished: experiment.runs.filter(isExported).length, runs: experiment.runs.length };
}
