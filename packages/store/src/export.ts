import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, ifPresent, readJson, writeAtomically, writeJson } from "@morphgrid/common";
import { z } from "zod";
import { type ExperimentRecord, experimentSchema, keySchema, stepKeys } from "./records.ts";
import { MANIFEST_FILE, type Store } from "./store.ts";

export const EXPORT_FILE = "export.json";
export const exportSchema = experimentSchema
  .omit({ origin: true })
  .extend({ failures: z.record(keySchema, z.string()) });

export interface ExportOptions {
  /** Adds the sources and references of the dev and test sets, which may be under licence. */
  withText?: boolean;
}

/**
 * Writes an experiment's results as text files, and returns the number of finished runs in the
 * export. It only adds steps to an earlier export, so one from an emptier store loses nothing.
 */
export function exportExperiment(
  store: Store,
  experiment: ExperimentRecord,
  folder: string,
  options: ExportOptions = {},
): number {
  const earlier = ifPresent(() => readJson<{ name?: string }>(join(folder, EXPORT_FILE)));
  if (earlier && earlier.name !== experiment.name) {
    throw new InputError(`${folder} holds an export of "${earlier.name}". Choose another folder.`);
  }
  mkdirSync(join(folder, "steps"), { recursive: true });
  // The files have checksums, so git must not change their line ends.
  writeFileSync(join(folder, "steps", ".gitattributes"), "* -text\n");
  const failures: Record<string, string> = {};
  for (const key of stepKeys(experiment)) {
    const shelf = store.shelfOf(key);
    const manifest = store.manifest(key);
    if (!shelf || !manifest) {
      const failure = store.workspace(key).read("failure");
      if (failure) failures[key] = failure.message.replaceAll(store.root, "STORE");
      continue;
    }
    const target = join(folder, "steps", key);
    mkdirSync(target, { recursive: true });
    for (const name of Object.keys(manifest.files)) {
      const isText = manifest.kind === "corpus" && /^(dev|test)\./.test(name);
      const path = join(store.folder(key, shelf), name);
      if (manifest.portable || (isText && options.withText && existsSync(path)))
        writeAtomically(join(target, name), readFileSync(path));
    }
    writeJson(join(target, MANIFEST_FILE), manifest);
  }
  const { origin: _, ...portable } = experiment;
  writeJson(join(folder, EXPORT_FILE), { ...portable, failures });
  return experiment.runs.filter((run) => existsSync(join(folder, "steps", run.steps.score))).length;
}
