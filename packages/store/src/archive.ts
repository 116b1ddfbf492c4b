import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, listFolder } from "@morphgrid/common";
import { EXPORT_FILE, readExportFile } from "./export-file.ts";
import { openExportedSteps } from "./exported-steps.ts";
import { publicValue } from "./private.ts";
import { type ExperimentRecord, kindOf, type Manifest, type RunRecord } from "./records.ts";
import { runState, type State } from "./state.ts";
import type { Store } from "./store.ts";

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

/** For what is to be shared: no corpus text, and no secret or path in the message of a failure. */
export function withoutCorpora(archive: Archive): Archive {
  return {
    ...archive,
    text: (key, name) => (archive.manifest(key)?.portable ? archive.text(key, name) : undefined),
    failure: (key) => publicValue(archive.failure(key)),
    state: (run) => publicValue(archive.state(run)),
  };
}

export function finishedSteps(store: Store): Pick<Archive, "manifest" | "text"> {
  return {
    manifest: remembering((key) => store.manifest(key)),
    text(key, name) {
      const shelf = key && store.shelfOf(key);
      return key && shelf ? ifPresent(() => readFileSync(join(store.folder(key, shelf), name), "utf8")) : undefined;
    },
  };
}

export function storeArchive(store: Store, record: ExperimentRecord): Archive {
  return {
    record,
    ...finishedSteps(store),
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
  const { format, record, failures } = readExportFile(folder);
  const steps = openExportedSteps(folder, format);
  const manifest = remembering(steps.manifest);
  return {
    record,
    manifest,
    text(key, name) {
      const own = manifest(key);
      return own && steps.text(own, name);
    },
    failure: (key) => failures[key],
    state({ steps }) {
      if (manifest(steps.score)) return { status: "done" };
      const step = Object.values(steps).find((key) => failures[key]);
      return step ? { status: "failed", step, detail: `${kindOf(step)}: ${failures[step]}` } : { status: "pending" };
    },
  };
}
