import { statSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { plural, sha256, shippedPath } from "@morphgrid/common";
import { versionOf } from "@morphgrid/pipeline";
import { type ExperimentRecord, type RunRecord, renamed, type Store, stepKeys } from "@morphgrid/store";
import type { CommandContext } from "../running/runtime.ts";
import { runtime } from "../running/runtime.ts";

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Whether a record came from another file that is still there. One that moved, alone or with its store, is the same. */
function belongsElsewhere({ origin }: ExperimentRecord, file: string, store: Store): boolean {
  if (!origin || origin.file === file || !isFile(origin.file)) return false;
  if (file.startsWith(shippedPath("experiments")))
    return !origin.file.endsWith(`${sep}experiments${sep}${basename(file)}`);
  return relative(origin.store ?? store.root, origin.file) !== relative(store.root, file);
}

/** The name under which a file's experiment is recorded: its own, unless another file has taken that. */
export function nameInStore(store: Store, name: string, file: string): string {
  const own = `${name.slice(0, 90)}-${sha256(relative(store.root, file)).slice(0, 6)}`;
  const holder = store.findExperiment(name);
  return store.findExperiment(own) || (holder && belongsElsewhere(holder, file, store)) ? own : name;
}

/** The recorded runs that are finished, and that this version of the experiment does not have. */
export function runsLeftOut(record: ExperimentRecord, store: Store): RunRecord[] {
  const kept = new Set(record.runs.map((run) => run.steps.score));
  const earlier = store.findExperiment(record.name)?.runs ?? [];
  return earlier.filter(({ steps }) => !kept.has(steps.score) && store.hasFiles(steps.score));
}

/** Why finished runs must be made again although their settings may be the same, if they must. */
export function describeOutdated(runs: readonly RunRecord[], store: Store): string | undefined {
  const outdated = new Set<string>();
  const isOutdated = (key: string): boolean => {
    const made = store.manifest(key);
    const kind = made && runtime.kinds[made.kind];
    if (!kind || made.version >= versionOf(runtime.kinds, made.kind, made.settings)) return false;
    const reasons = [kind.changed, kind.method?.(made.settings)?.changed].filter(Boolean);
    outdated.add(`\n  ${made.kind}: ${reasons.join("; ") || "see the changelog"}`);
    return true;
  };
  const count = runs.filter(({ steps }) => Object.values(steps).filter(isOutdated).length > 0).length;
  const reasons = [...outdated].join("");
  return count > 0
    ? `${plural(count, "finished run")} must run again, since these steps have changed in morphgrid:${reasons}`
    : undefined;
}

/** Makes this the recorded version of the experiment, and says if that puts finished runs out of view. */
export function recordVersion(record: ExperimentRecord, { store, observe }: CommandContext): void {
  const say = (message: string): void => observe({ type: "note", message });
  const left = runsLeftOut(record, store);
  const outdated = describeOutdated(left, store);
  if (outdated) {
    // No experiment file can bring these back, so they keep a record of their own.
    const { origin: _, ...old } = store.experiment(record.name);
    let name = `${record.name.slice(0, 90)}.old`;
    for (let number = 2; store.findExperiment(name); number++) name = `${record.name.slice(0, 90)}.old${number}`;
    store.recordExperiment(renamed(old, name));
    say(`${outdated}\nTheir results and models stay, as the experiment ${name}.`);
  } else if (left.length > 0)
    say(
      `This version of ${record.name} leaves out ${plural(left.length, "finished run")}. Running the earlier one brings all back.`,
    );
  const before = record.origin?.overrides.length ? store.findExperiment(record.name) : undefined;
  const earlier = before && [...new Set([...(before.origin?.earlier ?? []), ...stepKeys(before)])];
  store.recordExperiment({ ...record, origin: record.origin && { ...record.origin, store: store.root, earlier } });
}

/** Brings the record of the version that is running up to date with its latest decisions. */
export function recordProgress(record: ExperimentRecord, store: Store): void {
  const recorded = store.findExperiment(record.name);
  if (recorded?.open) store.recordExperiment({ ...record, origin: recorded.origin });
}
