import type { Versioned } from "@morphgrid/common";
import type { Manifest, Store } from "@morphgrid/store";

declare const kind: unique symbol;

/** The key of a step of one of these kinds. Only a planner makes one, so an input of another kind does not compile. */
export type Key<Kind extends string> = string & { readonly [kind]: Kind };

/** What a kind of step reads: for each role, the key of a step. */
export type Inputs = Record<string, string | undefined>;

/** One piece of work, as plain data. Its key is known before it runs. */
export interface Step<Settings = Record<string, unknown>> {
  key: string;
  kind: string;
  settings: Settings;
  /** The keys of the steps whose files it reads, by role. */
  inputs: Record<string, string>;
  /** Names the step to people. It is not part of the key. */
  label: string;
  /** Where the user's files are, by their hashes. This is not part of the key. */
  paths?: Record<string, string>;
  /** It only shows what will follow an open decision, and never runs. Its key is that of no real step. */
  provisional?: true;
}

/** The folder of each input. */
export type Folders<Roles> = { [Role in keyof Roles]: string };

export interface StepContext<Settings, Roles> {
  step: Step<Settings>;
  inputs: Folders<Roles>;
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

interface Traits<Settings, Roles> extends Versioned {
  /** The method that these settings choose. It has a version of its own, so that changing it reruns no other. */
  method?(settings: Settings): Versioned | undefined;
  /** Whether its files are results to export, as opposed to corpus text or weights. */
  portable: boolean;
  /** Whether its settings name the content of all that it reads. Its inputs then only say where, and are not in its key. */
  byContent?: true;
  /** Whether its end is not worth a line on the screen. */
  isQuiet?(settings: Settings): boolean;
  /** Files that the step is whole without, and that its manifest so leaves out. */
  spareFiles?: readonly string[];
  /** Whether it is a quick reading of the user's input. That goes first and on this machine, so that a fault shows at once. */
  readsInput?(settings: Settings): boolean;
  /** On a cluster: the key of the input in whose job it runs, and so need not queue again. */
  joins?(inputs: Roles): string | undefined;
}

/** Works in a thread of its own. */
export interface ThreadKind<Settings, Roles = Inputs> extends Traits<Settings, Roles> {
  runsIn: "thread";
  perform(context: StepContext<Settings, Roles>, reporter: Reporter): Promise<StepResult>;
}

/** Hands its work to a worker process, which may have a GPU. `Tools` are what it reaches that process by. */
export interface WorkerKind<Settings, Roles, Tools extends unknown[]> extends Traits<Settings, Roles> {
  runsIn: "worker";
  /** Whether `out` still holds what an earlier attempt left there. */
  resumes: boolean;
  /** Whether these settings leave the worker nothing to do, so that the step needs neither Python nor a GPU. */
  isIdle?(settings: Settings): boolean;
  /** Whether it needs a GPU to itself. Otherwise several steps share one. */
  fillsGpu?(settings: Settings): boolean;
  /** On a cluster: whether its job may be joined with others like it. */
  sharesJob?(settings: Settings): boolean;
  /** Fetches and checks what the user supplied, on the coordinator and before any long step. */
  check?(step: Step<Settings>, say: (message: string) => void): Promise<void>;
  perform(context: StepContext<Settings, Roles> & { store: Store }, ...tools: Tools): Promise<StepResult>;
}

export type StepKind<Settings = Record<string, unknown>, Roles = Inputs, Tools extends unknown[] = unknown[]> =
  ThreadKind<Settings, Roles> | WorkerKind<Settings, Roles, Tools>;
