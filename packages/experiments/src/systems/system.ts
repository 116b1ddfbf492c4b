import type { InputError } from "@morphgrid/common";
import type { Catalogue, Key, Inputs as Roles } from "@morphgrid/pipeline";
import type { RunRecord, Store } from "@morphgrid/store";
import type { DecodingSettings, RunJob } from "@morphgrid/trainer";
import type { z } from "zod";
import type { ResolvedCell } from "../config/cell.ts";
import type { TranslationCell } from "../config/translation.ts";
import type { Path } from "../config/validate.ts";
import type { PlannedData, PlannedSet } from "../data/plan.ts";
import type { PlannedTags } from "../data/plan-tags.ts";
import type { Planner } from "../steps/planner.ts";

/** The groups of settings that are about how a model is made and used. */
export const MODEL_GROUPS = [
  "segmentation",
  "parent",
  "tagging",
  "generation",
  "model",
  "training",
  "decoding",
] as const;

/** The steps of a run on one set. `translate` writes the text to be scored, to its `outputFile`. */
export type Applied<Own extends Catalogue> = Roles & { translate: Key<keyof Own & string> };

/** A system in one cell. */
export interface PlannedSystem<Own extends Catalogue = Catalogue, Model extends Roles = Roles> {
  /** The steps that the cell's runs share. */
  steps?: Roles;
  /** All that decides its output but the source text and the seed. */
  recipe: object;
  /** Whose cuts the analysis shows in the output. */
  segmenter?: { key: Key<"segmenter">; applied: Record<string, unknown> };
  /** Whether its step `train` takes a `pause`, and records a curve as ours does. Weak trials are then dropped early. */
  pausable?: boolean;
  /** The steps that make one seed's model. */
  train(seed: number, label: string, pause?: number): Model;
  /** Plans what the seeds share of a set, and gives what puts one model to it. Nothing, if it has no output there. */
  prepare(set: PlannedSet): ((model: Model, run: { seed: number; label: string }) => Applied<Own>) | undefined;
}

export interface SystemInputs<Cell = TranslationCell, Settings = unknown> extends PlannedData {
  cell: Cell;
  /** What stands under `system`, with absolute paths. */
  settings: Settings;
  /** The cell's labels as one name. */
  name: string;
  targetTags?: PlannedTags;
}

export interface SettingsContext {
  /** The names of the cell's dev and test sets. */
  sets: string[];
  /** Keys are relative to `system`. A located file is hashed, and can be identified in a step's settings. */
  locate(name: string, key: Path): string;
  exists(name: string, key: Path): boolean;
  refuse(key: Path, message: string): InputError;
}

export interface TranslateRequest {
  store: Store;
  run: RunRecord;
  /** What to change of the run's own decoding settings. */
  decoding: Partial<DecodingSettings>;
  /** A file with the words and tags of the text, in place of the run's own tagger. */
  conllu?: string;
  /** Gives a line for each output word: its form, then that with each latent feature switched. */
  features?: boolean;
  say(message: string): void;
}

/** Turns training data into a model, and a model and a text into a text. */
export interface System<
  Own extends Catalogue = Catalogue,
  Settings = unknown,
  Model extends Roles = Roles,
  Cell = ResolvedCell,
> {
  /** Its own kinds of step. */
  kinds: Own;
  /** What may stand under `system`. The system's name is one of its keys. */
  settings?: z.ZodType<Settings>;
  /** Which groups of settings mean anything to it. */
  reads: readonly (typeof MODEL_GROUPS)[number][];
  /** Whether it can do without `corpus.train` and `corpus.dev`. */
  untrained?: true;
  /** Whether its step `train` is a whole translator, which `model export` may take. */
  exports?: true;
  /** Checks its settings, and makes their paths absolute. With `runs`, it has so many, whatever the seeds are. */
  resolve?(settings: Settings, context: SettingsContext): { settings: Settings; runs?: number };
  plan(planner: Planner<Own>, inputs: SystemInputs<Cell, Settings>): PlannedSystem<Own, Model>;
  /** Opens a run's model for `morphgrid translate`. */
  open?(request: TranslateRequest): Promise<(lines: string[], runJob: RunJob) => Promise<string[]>>;
}

/** Checks a system's parts against one another. */
export function defineSystem<Own extends Catalogue, Settings, Model extends Roles, Cell = TranslationCell>(
  system: System<Own, Settings, Model, Cell>,
): System {
  return system as unknown as System;
}
