import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCode, InputError, ifPresent, listFolder, readJson, suggest, writeJson } from "@morphgrid/common";
import { type ExperimentRecord, FORMAT, keySchema, type Manifest, nameSchema, type RunRecord } from "./records.ts";
import { Workspace } from "./workspace.ts";

export const MANIFEST_FILE = "manifest.json";

/** Where a finished step is: `steps` has all its files; `records` only what is known about it. */
export type Shelf = "steps" | "records";

/** The folders that hold all results. The database is only an index of them. */
export class Store {
  readonly root: string;

  /** Opening changes nothing on disk. */
  constructor(root: string) {
    this.root = resolve(root);
    const format = ifPresent(() => readJson<{ format: number }>(this.path("store.json")))?.format ?? FORMAT;
    if (format > FORMAT) throw new InputError(`${this.root} was written by a newer morphgrid. Upgrade to open it.`);
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  exists(): boolean {
    return existsSync(this.path("store.json"));
  }

  /** `gc` deletes inside a store, so a folder that holds other things never becomes one. */
  create(): void {
    const others = listFolder(this.root).filter((name) => !/^(\.|store\.json|lost\+found$)/.test(name));
    if (this.exists()) return;
    if (others.length > 0) throw new InputError(`${this.root} is not a morphgrid store, and is not empty.`);
    mkdirSync(this.root, { recursive: true });
    writeJson(this.path("store.json"), { format: FORMAT });
    writeFileSync(this.path(".gitignore"), "*\n");
  }

  /** The keys in `steps`, `records` or `work`. */
  keys(place: Shelf | "work"): string[] {
    return listFolder(this.path(place)).filter((name) => keySchema.safeParse(name).success);
  }

  folder(key: string, shelf: Shelf = "steps"): string {
    return this.path(shelf, key);
  }

  hasFiles(key: string): boolean {
    return existsSync(this.folder(key));
  }

  shelfOf(key: string): Shelf | undefined {
    if (this.hasFiles(key)) return "steps";
    return existsSync(this.folder(key, "records")) ? "records" : undefined;
  }

  manifest(key: string): Manifest | undefined {
    const shelf = this.shelfOf(key);
    return shelf && readJson<Manifest>(join(this.folder(key, shelf), MANIFEST_FILE));
  }

  workspace(key: string): Workspace {
    return new Workspace(this.path("work", key));
  }

  /** One rename makes a whole step appear. If another process got there first, its step stands. */
  publish(scratch: string, manifest: Manifest, shelf: Shelf = "steps"): void {
    writeJson(join(scratch, MANIFEST_FILE), manifest);
    const target = this.folder(manifest.key, shelf);
    mkdirSync(dirname(target), { recursive: true });
    try {
      renameSync(scratch, target);
    } catch (error) {
      if (!existsSync(target)) throw error;
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  /** A new, empty folder on the store's file system. `gc` removes any that are left behind. */
  scratch(): string {
    const folder = this.path("tmp", randomUUID());
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Renames first, so that a kill cannot leave half a step in place. */
  discard(folder: string): void {
    const scratch = this.scratch();
    try {
      renameSync(folder, join(scratch, "old"));
    } catch (error) {
      if (errorCode(error) !== "ENOENT") throw error;
    }
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  experimentNames(): string[] {
    return listFolder(this.path("experiments"))
      .filter((name) => name.endsWith(".json"))
      .map((name) => name.slice(0, -".json".length));
  }

  findExperiment(name: string): ExperimentRecord | undefined {
    if (!nameSchema.safeParse(name).success) return undefined;
    return ifPresent(() => readJson<ExperimentRecord>(this.path("experiments", `${name}.json`)));
  }

  experiment(name: string): ExperimentRecord {
    const record = this.findExperiment(name);
    if (record) return record;
    const hint = suggest(name, this.experimentNames()) || "Run or import it first.";
    throw new InputError(`No experiment "${name}" is recorded in ${this.root}. ${hint}`);
  }

  experiments(): ExperimentRecord[] {
    return this.experimentNames().map((name) => this.experiment(name));
  }

  runs(): RunRecord[] {
    return this.experiments().flatMap((record) => record.runs);
  }

  recordExperiment(record: ExperimentRecord): void {
    this.create();
    mkdirSync(this.path("experiments"), { recursive: true });
    writeJson(this.path("experiments", `${record.name}.json`), record);
  }

  forgetExperiment(name: string): void {
    rmSync(this.path("experiments", `${this.experiment(name).name}.json`));
  }
}
