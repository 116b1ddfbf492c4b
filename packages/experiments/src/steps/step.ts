import type { Manifest, Store } from "@morphgrid/store";
import type { JobHooks, RunJob } from "@morphgrid/trainer";

/** One piece of work, as plain data. Its key is known before anything runs. */
export interface Step<Settings = Record<string, unknown>> {
  key: string;
  kind: string;
  settings: Settings;
  /** The keys of the steps whose files it reads, by role. */
  inputs: Record<string, string>;
  /** For people. Not part of the key. */
  label: string;
  /** Where the user's files are, by their hashes. Not part of the key. */
  paths?: Record<string, string>;
}

export interface StepContext<Settings> {
  step: Step<Settings>;
  /** The folders of the step's inputs, by role. */
  inputs: Record<string, string>;
  /** The folder to fill. */
  out: string;
}

export type StepResult = Pick<Manifest, "curve" | "scores"> & {
  facts: object;
  /** What a user should know of the outcome, in a few words. */
  summary?: string;
  /** Time spent over all attempts, if the step keeps count of that. */
  seconds?: number;
};

export interface Reporter {
  say(message: string): void;
  progress(fraction: number, detail?: string): void;
}

interface CommonTraits {
  /** Raise this whenever equal inputs and settings would give other results than before. */
  version: number;
  /** What the latest version changed, for a user whose finished runs must run again. */
  changed?: string;
  /** Whether its files are results to export, as opposed to corpus text or weights. */
  portable: boolean;
}

/** Works on text, in a thread of its own. */
export interface TextKind<Settings> extends CommonTraits {
  runsIn: "thread";
  perform(context: StepContext<Settings>, reporter: Reporter): Promise<StepResult>;
}

/** Hands its work to the PyTorch worker. */
export interface WorkerKind<Settings> extends CommonTraits {
  runsIn: "worker";
  /** Whether `out` still holds what an earlier attempt left there. */
  resumes: boolean;
  /** Whether these settings leave the worker nothing to do, so that the step needs neither Python nor a GPU. */
  isIdle?(settings: Settings): boolean;
  /** Fetches and checks what the user supplied, on the coordinator and before any training. */
  check?(step: Step<Settings>, hooks: JobHooks): Promise<void>;
  perform(context: StepContext<Settings> & { store: Store }, runJob: RunJob, hooks: JobHooks): Promise<StepResult>;
}

export type StepKind<Settings = Record<string, unknown>> = TextKind<Settings> | WorkerKind<Settings>;
