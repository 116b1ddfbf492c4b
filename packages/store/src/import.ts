import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, sha256 } from "@morphgrid/common";
import { EXPORT_FILE, exportSchema, mergeRecords, readChecked } from "./export-file.ts";
import { type ExperimentRecord, type Manifest, manifestSchema, nameSchema, stepKeys } from "./records.ts";
import { MANIFEST_FILE, type Store } from "./store.ts";

/** Checks an exported step, and lists those of its files that came with it. */
function checkStep(folder: string, key: string): { folder: string; manifest: Manifest; names: string[] } {
  const manifest = readChecked(join(folder, MANIFEST_FILE), manifestSchema);
  if (manifest.key !== key) throw new InputError(`${join(folder, MANIFEST_FILE)} belongs to another step.`);
  const names = Object.keys(manifest.files).filter((name) => manifest.portable || existsSync(join(folder, name)));
  for (const name of names) {
    const path = join(folder, name);
    if (!existsSync(path) || sha256(readFileSync(path)) !== manifest.files[name]) {
      throw new InputError(`${path} is missing, or was changed after the export.`);
    }
  }
  return { folder, manifest, names };
}

function rename(record: ExperimentRecord, name: string): ExperimentRecord {
  const { error } = nameSchema.safeParse(name);
  if (error) throw new InputError(`"${name}" cannot name an experiment: ${error.issues[0].message}.`);
  return {
    ...record,
    name,
    runs: record.runs.map((run) => ({ ...run, name: name + run.name.slice(record.name.length) })),
  };
}

/** Adds an export to the store, where its finished runs count as done. A faulty one changes nothing. */
export function importExperiment(store: Store, folder: string, name?: string): ExperimentRecord {
  const { failures, ...exported } = readChecked(join(folder, EXPORT_FILE), exportSchema);
  const incoming = rename(exported, name ?? exported.name);
  const clash = (what: string): string =>
    `This store already has "${incoming.name}", with ${what}. Import it under a new name with --as NAME.`;
  const record = mergeRecords(store.findExperiment(incoming.name) ?? incoming, incoming, clash);
  const steps = stepKeys(incoming)
    .filter((key) => !store.shelfOf(key) && existsSync(join(folder, "steps", key, MANIFEST_FILE)))
    .map((key) => checkStep(join(folder, "steps", key), key));
  store.create();
  for (const step of steps) {
    const scratch = store.scratch();
    for (const file of step.names)
      writeFileSync(join(scratch, file), readFileSync(join(step.folder, file)), { flush: true });
    store.publish(
      scratch,
      step.manifest,
      step.names.length === Object.keys(step.manifest.files).length ? "steps" : "records",
    );
  }
  for (const [key, message] of Object.entries(failures)) {
    if (!store.shelfOf(key) && !existsSync(store.workspace(key).folder))
      store.workspace(key).write("failure", { message });
  }
  store.recordExperiment(record);
  return record;
}
