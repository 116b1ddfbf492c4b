import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@morphgrid/common";
import { readExportFile } from "./export-file.ts";
import { openExportedSteps, readExportedStep } from "./exported-steps.ts";
import { mergeRecords } from "./merge.ts";
import { type ExperimentRecord, nameSchema, renamed, stepKeys } from "./records.ts";
import type { Store } from "./store.ts";

function rename(record: ExperimentRecord, name: string): ExperimentRecord {
  const { error } = nameSchema.safeParse(name);
  if (error) throw new InputError(`"${name}" cannot name an experiment: ${error.issues[0].message}.`);
  return renamed(record, name);
}

/** Adds an export to the store, where its finished runs count as done. A faulty one changes nothing. */
export function importExperiment(store: Store, folder: string, name?: string): ExperimentRecord {
  const { format, record: exported, failures } = readExportFile(folder);
  const incoming = rename(exported, name ?? exported.name);
  const clash = (what: string): string =>
    `This store already has "${incoming.name}", with ${what}. Import it under a new name with --as NAME.`;
  const known = store.findExperiment(incoming.name);
  const record = known ? mergeRecords(known, incoming, clash) : incoming;
  const source = openExportedSteps(folder, format);
  const steps = stepKeys(incoming).flatMap((key) => (store.shelfOf(key) ? [] : (readExportedStep(source, key) ?? [])));
  store.create();
  for (const { manifest, texts } of steps) {
    const scratch = store.scratch();
    for (const [file, text] of Object.entries(texts)) writeFileSync(join(scratch, file), text, { flush: true });
    const whole = Object.keys(texts).length === Object.keys(manifest.files).length;
    store.publish(scratch, manifest, whole ? "steps" : "records");
  }
  for (const [key, message] of Object.entries(failures)) {
    if (!store.shelfOf(key) && !existsSync(store.workspace(key).folder))
      store.workspace(key).write("failure", { message });
  }
  store.recordExperiment(record);
  return record;
}
