import { type JobHooks, type WorkerOptions, WorkerProcess } from "./worker-process.ts";

/** Runs a job folder somewhere, and gives the job's result. */
export type RunJob = <Result>(folder: string, hooks?: JobHooks) => Promise<Result>;

export interface Placement {
  gpu?: number;
  /**
   * Whether the job may share a process with others on its GPU. That lets their kernels overlap,
   * but suits only jobs that leave Python idle: training does, beam search does not.
   */
  together?: boolean;
}

interface Entry {
  worker: WorkerProcess;
  place: string;
  jobs: number;
  spoiled: boolean;
}

/** Worker processes, kept between jobs because PyTorch takes seconds to load. */
export class Workers {
  #entries: Entry[] = [];

  constructor(private readonly options: Omit<WorkerOptions, "gpu">) {}

  at({ gpu, together = false }: Placement): RunJob {
    const shared = together && gpu !== undefined;
    const place = `${gpu} ${shared}`;
    return async <Result>(folder: string, hooks?: JobHooks) => {
      this.#entries = this.#entries.filter(({ worker }) => worker.alive);
      let entry = this.#entries.find(
        (other) => other.place === place && !other.spoiled && (shared || other.jobs === 0),
      );
      if (!entry) {
        entry = { worker: new WorkerProcess({ ...this.options, gpu }), place, jobs: 0, spoiled: false };
        this.#entries.push(entry);
      }
      entry.jobs++;
      try {
        return await entry.worker.run<Result>(folder, hooks);
      } catch (error) {
        // A failure can leave CUDA unusable in that process, so it takes no new jobs.
        entry.spoiled = true;
        throw error;
      } finally {
        if (--entry.jobs === 0 && entry.spoiled) await entry.worker.close();
      }
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.#entries.map(({ worker }) => worker.close()));
  }
}
