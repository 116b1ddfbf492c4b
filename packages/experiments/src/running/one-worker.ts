import { type ResourceOptions, Resources } from "@morphgrid/pipeline";
import { ensurePython, inspectPython, type RunJob, Workers } from "@morphgrid/trainer";

export interface OneWorkerOptions extends ResourceOptions {
  say(message: string): void;
}

/** A worker for a command that runs no plan. It starts with the first job, so bad input is refused before that. */
export async function withWorker<T>(options: OneWorkerOptions, work: (runJob: RunJob) => Promise<T>): Promise<T> {
  let workers: Workers | undefined;
  let gpu: number | undefined;
  try {
    return await work(async (folder, hooks) => {
      if (!workers) {
        const python = await inspectPython(await ensurePython(options.say), options.device !== "cpu");
        const { gpus, threads } = new Resources(options, 1, python);
        workers = new Workers({ python: python.path, threads, checkpointSeconds: 60, hangSeconds: 900 });
        gpu = gpus.length > 0 ? 0 : undefined;
      }
      return workers.at({ gpu })(folder, hooks);
    });
  } finally {
    await workers?.close();
  }
}
