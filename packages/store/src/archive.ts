import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, ifPresent, listFolder, sha256 } from "@morphgrid/common";
import { EXPORT_FILE, exportSchema, readChecked } from "./export-file.ts";
import { type ExperimentRecord, kindOf, type Manifest, manifestSchema, type RunRecord } from "./records.ts";
import { runState, type State } from "./state.ts";
import { MANIFEST_FILE, type Store } from "./store.ts";

/** An experiment's results to read, from a store or from an export. */
export interface Archive {
  record: ExperimentRecord;
  /** Nothing, if the step has not finished. */
  manifest(key: string | undefined): Manifest | undefined;
  /** A file of a finished step, if it is here. */
  text(key: string | undefined, name: string): string | undefined;
  failure(key: string): string | undefined;
  state(run: RunRecord): State;
}

function remembering(read: (key: string) => Manifest | undefined): Archive["manifest"] {
  const known = new Map<string, Manifest | undefined>();
  return (key) => {
    if (key !== undefined && !known.has(key)) known.set(key, read(key));
    return key === undefined ? undefined : known.get(key);
  };
}

export function storeArchive(store: Store, record: ExperimentRecord): Archive {
  return {
    record,
    manifest: remembering((key) => store.manifest(key)),
    text(key, name) {
      const shelf = key && store.shelfOf(key);
      return key && shelf ? ifPresent(() => readFileSync(join(store.folder(key, shelf), name), "utf8")) : undefined;
    },
    failure: (key) => store.workspace(key).read("failure")?.message,
    state: (run) => runState(store, run),
  };
}

/** The folder itself if it is an export, or else the exports in it. */
export function findExports(folder: string): string[] {
  const isExport = (path: string): boolean => existsSync(join(path, EXPORT_FILE));
  if (isExport(folder)) return [folder];
  const inside = existsSync(`${folder}/.`) ? listFolder(folder) : [];
  return inside.map((name) => join(folder, name)).filter(isExport);
}

export function exportArchive(folder: string): Archive {
  const { failures, ...record } = readChecked(join(folder, EXPORT_FILE), exportSchema);
  const manifest = remembering((key) => {
    const path = join(folder, "steps", key, MANIFEST_FILE);
    return existsSync(path) ? readChecked(path, manifestSchema) : undefined;
  });
  return {
    record,
    manifest,
    text(key, name) {
      const own = manifest(key);
      if (!key || !own?.files[name]) return undefined;
      const path = join(folder, "steps", key, name);
      const bytes = ifPresent(() => readFileSync(path));
      if (bytes ? sha256(bytes) !== own.files[name] : own.portable)
        throw new InputError(`${path} is missing, or was changed after the export.`);
      return bytes?.toString();
    },
    failure: (key) => failures[key],
    state({ steps }) {
      if (manifest(steps.score)) return { status: "done" };
      const step = Object.values(steps).find((key) => failures[key]);
      return step ? { status: "failed", step, detail: `${kindOf(step)}: ${failures[step]}` } : { status: "pending" };
    },
  };
}
