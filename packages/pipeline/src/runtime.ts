import type { Store } from "@morphgrid/store";
import type { Observer } from "./events.ts";
import type { Catalogue } from "./kinds.ts";
import type { Reporter } from "./step.ts";

export interface WorkerSettings {
  /** Only steps for the worker need it. */
  python?: string;
  checkpointSeconds?: number;
  hangSeconds?: number;
}

/** What a worker would find on this machine. */
export interface Hardware {
  gpus: readonly string[];
  /** The version of PyTorch. */
  torch: string;
  /** Why a card that is present cannot be used. */
  fault?: string | null;
}

export interface Placement {
  gpu?: number;
}

/** How a step that a worker does tells of itself, and is told to stop. */
export interface Line extends Reporter {
  log(text: string): void;
  signal: AbortSignal;
}

export interface WorkerPool {
  /** The further arguments of a worker step's `perform`. */
  toolsAt(place: Placement, line: Line): unknown[];
  close(): Promise<void>;
}

/** All that the executors need to know of what the steps are. */
export interface Runtime {
  kinds: Catalogue;
  /** A script that calls `serveSteps` with those kinds. */
  threadScript: string;
  inspect(python: string): Promise<Hardware>;
  openWorkers(settings: WorkerSettings & { threads: number }): WorkerPool;
}

export interface RunContext {
  runtime: Runtime;
  store: Store;
  signal: AbortSignal;
  observe: Observer;
}
