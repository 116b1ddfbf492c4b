import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, ifPresent, listFolder, readJson, suggest, writeJson } from "@morphgrid/common";
import { type ExperimentRecord, FORMAT, keySchema, type Manifest, nameSchema, type RunRecord } from "./records.ts";
import { Workspace } from "./workspace.ts";

export const MANIFEST_FILE = "manifest.json";
/** Ends the name of a folder that is being removed. */
export const DISCARDED = ".discarded";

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
    return this.#holds("steps", key);
  }

  /** A crash or a full disk can leave an empty manifest. Such a step is not done. */
  #holds(shelf: Shelf, key: string): boolean {
    return Boolean(statSync(join(this.folder(key, shelf), MANIFEST_FILE), { throwIfNoEntry: false })?.size);
  }

  /** Slower than `hasFiles`: it also finds a manifest that is cut short, and a file that was deleted. */
  isWhole(key: string): boolean {
    const files = this.hasFiles(key) ? this.manifest(key)?.files : undefined;
    const present = new Set(files && listFolder(this.folder(key)));
    return files !== undefined && Object.keys(files).every((name) => present.has(name));
  }

  shelfOf(key: string): Shelf | undefined {
    return (["steps", "records"] as const).find((shelf) => this.#holds(shelf, key));
  }

  /** Nothing, if the step has not finished or its manifest is damaged. */
  manifest(key: string): Manifest | undefined {
    const shelf = this.shelfOf(key);
    const text = shelf && ifPresent(() => readFileSync(join(this.folder(key, shelf), MANIFEST_FILE), "utf8"));
    try {
      return text ? JSON.parse(text) : undefined;
    } catch {
      return undefined;
    }
  }

  workspace(key: string): Workspace {
    return new Workspace(this.path("work", key));
  }

  /** One rename makes a whole step appear. If another process got there first, its step stands. */
  publish(scratch: string, manifest: Manifest, shelf: Shelf = "steps"): void {
    writeJson(join(scratch, MANIFEST_FILE), manifest);
    const target = this.folder(manifest.key, shelf);
    mkdirSync(dirname(target), { recursive: true });
    if (!this.#holds(shelf, manifest.key)) this.discard(target);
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

  /** Renames first, so that a kill cannot leave half a step in place. That needs no free space. */
  discard(folder: string): void {
    const doomed = `${folder}.${randomUUID()}${DISCARDED}`;
    ifPresent(() => renameSync(folder, doomed));
    rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  }

  experimentNames(): string[] {
    return this.experiments().map(({ name }) => name);
  }

  findExperiment(name: string): ExperimentRecord | undefined {
    if (!nameSchema.safeParse(name).success) return undefined;
    const record = ifPresent(() => readJson<ExperimentRecord>(this.path("experiments", `${name}.json`)));
    return record?.name === name ? record : undefined;
  }

  experiment(name: string): ExperimentRecord {
    const record = this.findExperiment(name);
    if (record) return record;
    const hint = suggest(name, this.experimentNames()) || "Run or import it first.";
    throw new InputError(`No experiment "${name}" is recorded in ${this.root}. ${hint}`);
  }

  /** Other files may lie among the records, such as a file manager's copies. */
  experiments(): ExperimentRecord[] {
    const names = listFolder(this.path("experiments")).flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);
    return names.flatMap((name) => this.findExperiment(name) ?? []);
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
