import { availableParallelism } from "node:os";
import { InputError, plural } from "@morphgrid/common";
import { type Catalogue, hasTrait, needsWorker } from "../kinds.ts";
import type { Hardware, Placement } from "../runtime.ts";
import type { Step } from "../step.ts";

export type Device = "auto" | "cpu" | "cuda";

export interface ResourceOptions {
  /** Steps at once. By default, one for each core. */
  jobs?: number;
  /** CPU threads for each run. By default, the cores are shared out. */
  threads?: number;
  device?: Device;
  /** By default, several small models or one large. */
  runsPerGpu?: number;
}

const SMALL_RUNS_PER_GPU = 4;
/** Small matrices gain nothing from more. */
const MAX_THREADS = 8;

/** Hands out cores and GPUs. */
export class Resources {
  readonly jobs: number;
  readonly threads: number;
  readonly gpus: readonly string[];
  /** The share of each GPU that is taken. */
  readonly #loads: number[];
  #running = 0;

  /**
   * `runs` counts the experiment's trainings, finished or not. Rounding differs with the number of
   * threads, so that number must not depend on how much is left to do.
   */
  constructor(
    private readonly options: ResourceOptions,
    runs: number,
    python?: Hardware,
    cores = availableParallelism(),
  ) {
    if (python?.fault && options.device !== "cpu") throw new InputError(python.fault);
    if (python && options.device === "cuda" && python.gpus.length === 0) {
      throw new InputError(`A GPU was asked for, but PyTorch ${python.torch} finds none on this machine.`);
    }
    this.gpus = options.device === "cpu" ? [] : (python?.gpus ?? []);
    this.#loads = this.gpus.map(() => 0);
    const share = Math.floor(cores / Math.max(1, Math.min(options.jobs ?? cores, runs)));
    this.threads = Math.min(
      cores,
      options.threads ?? (this.gpus.length > 0 ? 1 : Math.min(MAX_THREADS, Math.max(1, share))),
    );
    const fitting = Math.max(1, Math.floor(cores / this.threads));
    // A run on a GPU hardly needs a core, so there the user's number stands.
    this.jobs =
      this.gpus.length > 0
        ? (options.jobs ?? Math.max(cores, this.gpus.length))
        : Math.min(options.jobs ?? cores, fitting);
  }

  describe(): string {
    if (this.gpus.length > 0)
      return `Training on ${plural(this.gpus.length, "GPU")}: ${[...new Set(this.gpus)].join(", ")}.`;
    return `Training on the CPU: ${plural(this.jobs, "job")} at once, with ${plural(this.threads, "thread")} each.`;
  }

  /** A place for the step, if one is free now. */
  acquire(kinds: Catalogue, step: Step): (Placement & { release(): void }) | undefined {
    if (this.#running >= this.jobs) return undefined;
    const loads = this.#loads;
    const gpu = loads.length > 0 && needsWorker(kinds, step) ? loads.indexOf(Math.min(...loads)) : undefined;
    const share =
      gpu === undefined
        ? 0
        : 1 / (this.options.runsPerGpu ?? (hasTrait(kinds, step, "fillsGpu") ? 1 : SMALL_RUNS_PER_GPU));
    if (gpu !== undefined && loads[gpu] + share > 1.001) return undefined;
    const change = (sign: number): void => {
      this.#running += sign;
      if (gpu !== undefined) loads[gpu] += sign * share;
    };
    change(1);
    return { gpu, release: () => change(-1) };
  }
}
