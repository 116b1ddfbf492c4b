import { join } from "node:path";
import { readJson } from "@morphgrid/common";
import { chooseGpuPath, type GpuPath } from "./gpu-path.ts";
import { isCapturable } from "./models.ts";
import { CaptureFailure, type JobHooks, type WorkerOptions, WorkerProcess } from "./worker-process.ts";

/** Runs a job folder somewhere, and gives the job's result. */
export type RunJob = <Result>(folder: string, hooks?: JobHooks) => Promise<Result>;

export interface Placement {
  gpu?: number;
}

/** What kind of process a job needs. */
interface Place extends Pick<WorkerOptions, "gpu" | "gpuPath"> {
  /**
   * Whether other jobs may run in it at the same time. That lets their kernels overlap, but suits only updates that
   * are CUDA graphs: any other job keeps Python busy, and they would take turns at its lock.
   */
  shared: boolean;
}

interface Entry {
  worker: WorkerProcess;
  place: string;
  jobs: number;
  spoiled: boolean;
  idle?: NodeJS.Timeout;
}

/** A process holds memory on its card even when idle. It waits this long, for a job that follows at once. */
const GPU_IDLE_MS = 2000;

/** Worker processes, kept between jobs because PyTorch takes seconds to load. */
export class Workers {
  readonly #entries: Entry[] = [];
  readonly #paths = new Map<number, Promise<GpuPath>>();

  constructor(private readonly options: Omit<WorkerOptions, "gpu" | "gpuPath">) {}

  at({ gpu }: Placement): RunJob {
    return async <Result>(folder: string, hooks?: JobHooks) => {
      const say = (message: string): void => hooks?.onEvent?.({ event: "warning", message });
      let place = await this.#placeOf(folder, gpu, say);
      for (;;) {
        try {
          return await this.#run<Result>(place, folder, hooks);
        } catch (error) {
          if (!(error instanceof CaptureFailure && place.shared)) throw error;
          if (error.culprit !== folder) continue;
          say(`a CUDA graph could not be captured (${error.message}); going on without graphs, in a fresh process`);
          place = { gpu, gpuPath: place.gpuPath?.replace("graphs", "eager"), shared: false };
        }
      }
    };
  }

  async #placeOf(folder: string, gpu: number | undefined, say: (message: string) => void): Promise<Place> {
    const job = gpu === undefined ? undefined : readJson<{ task: string }>(join(folder, "job.json"));
    if (gpu === undefined || !job?.task.startsWith("train")) return { gpu, shared: false };
    const known = this.#paths.get(gpu);
    const choice = known ?? chooseGpuPath(this.options.python, gpu);
    this.#paths.set(gpu, choice);
    const { path, summary } = await choice;
    if (!known) say(summary);
    return { gpu, gpuPath: path, shared: path.startsWith("graphs") && isCapturable(job) };
  }

  async #run<Result>({ shared, ...where }: Place, folder: string, hooks?: JobHooks): Promise<Result> {
    const place = `${where.gpu} ${where.gpuPath} ${shared}`;
    let entry = this.#entries.find(
      (other) => other.place === place && other.worker.alive && !other.spoiled && (shared || other.jobs === 0),
    );
    if (!entry) {
      entry = { worker: new WorkerProcess({ ...this.options, ...where }), place, jobs: 0, spoiled: false };
      this.#entries.push(entry);
    }
    const { worker } = entry;
    clearTimeout(entry.idle);
    entry.jobs++;
    try {
      return await worker.run<Result>(folder, hooks);
    } catch (error) {
      // A failure can leave CUDA unusable in that process, so it takes no new jobs.
      entry.spoiled = true;
      throw error;
    } finally {
      if (--entry.jobs === 0 && entry.spoiled) await worker.close();
      else if (entry.jobs === 0 && where.gpu !== undefined) entry.idle = setTimeout(() => worker.close(), GPU_IDLE_MS);
    }
  }

  async close(): Promise<void> {
    for (const { idle } of this.#entries) clearTimeout(idle);
    await Promise.all(this.#entries.map(({ worker }) => worker.close()));
  }
}
