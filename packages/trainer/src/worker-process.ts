import { formatDuration, Interrupted } from "@morphgrid/common";
import { execa, type ResultPromise } from "execa";
import { workerEnvironment } from "./python.ts";

export interface CurvePoint {
  update: number;
  epoch: number;
  seconds: number;
  learningRate: number;
  /** Per piece, or per word in a model with a posterior; without tags. Taggers and classifiers have none. */
  trainLoss?: number;
  /** Per word, without tags. A tagger's is its errors per word. */
  devLoss: number;
  /** From 0 to 100: the job's metric on greedy translations, or an accuracy. It chooses the weights. */
  devScore: number;
  devDivergence?: number;
  devTagLoss?: number;
  devTagAccuracy?: number;
  devLemmaAccuracy?: number;
}

export type WorkerEvent =
  | { event: "started"; updates?: number; device: string; precision: string; threads: number; torch: string }
  | { event: "progress"; done: number; total: number; epoch?: number; devScore?: number }
  | ({ event: "validation" } & CurvePoint)
  | { event: "checkpoint"; updates: number }
  | { event: "warning"; message: string }
  | { event: "output"; text: string }
  | { event: "stopped" }
  | { event: "failed"; message: string; traceback?: string }
  | { event: "captureFailed"; message: string; traceback: string }
  | { event: "finished"; result: unknown };

export interface WorkerOptions {
  python: string;
  /** A position among the visible GPUs. Without it the worker uses the CPU. */
  gpu?: number;
  /** How to train on it, such as `graphs-bf16`. */
  gpuPath?: string;
  threads: number;
  checkpointSeconds: number;
  /** A job that is silent for this long has hung. */
  hangSeconds: number;
}

export interface JobHooks {
  /** Asks the job to save its state and stop. */
  signal?: AbortSignal;
  onEvent?(event: WorkerEvent): void;
}

/** The job's process was given up, since a CUDA graph could not be captured in it. The job can go on in another. */
export class CaptureFailure extends Error {
  constructor(
    message: string,
    /** The folder of the job whose graph it was. */
    readonly culprit: string,
  ) {
    super(message);
  }
}

interface RunningJob {
  hear(event: WorkerEvent): void;
  fail(error: Error): void;
}

/** One Python process and the jobs in it. It exits when its input closes, so it never outlives us. */
export class WorkerProcess {
  readonly #child: ResultPromise<{ buffer: false; reject: false }>;
  readonly #jobs = new Map<string, RunningJob>();
  readonly #exited: Promise<void>;
  #lastOutput = "";
  #hung = false;
  #abandoned?: CaptureFailure;
  alive = true;

  constructor(private readonly options: WorkerOptions) {
    const { python, gpu, gpuPath, threads, checkpointSeconds } = options;
    const flags = { device: gpu === undefined ? "cpu" : "cuda", threads, "checkpoint-every": checkpointSeconds };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    if (gpuPath) args.push(`--gpu-path=${gpuPath}`);
    this.#child = execa(python, ["-m", "morphgrid_worker", "--serve", ...args], {
      buffer: false,
      reject: false,
      // execa's own clean-up would compete with the orderly stop on SIGINT and SIGTERM.
      cleanup: false,
      env: workerEnvironment(gpu ?? "none"),
    });
    this.#exited = this.#listen();
  }

  async #listen(): Promise<void> {
    const hearAll = async (from: "stdout" | "stderr"): Promise<void> => {
      for await (const line of this.#child.iterable({ from })) this.#hear(line);
    };
    const [{ signal, exitCode, shortMessage }] = await Promise.all([this.#child, hearAll("stdout"), hearAll("stderr")]);
    this.alive = false;
    const error = this.#explainExit(signal, exitCode === undefined ? shortMessage : `exit code ${exitCode}`);
    for (const job of this.#jobs.values()) job.fail(error);
  }

  #hear(line: string): void {
    if (line.startsWith('{"job": ')) {
      const { job, ...event } = JSON.parse(line) as WorkerEvent & { job: string };
      if (this.#abandoned) return;
      this.#jobs.get(job)?.hear(event);
      if (event.event === "captureFailed") this.#abandon(new CaptureFailure(event.message, job));
    } else if (line.trim() !== "") {
      this.#lastOutput = line;
      for (const job of this.#jobs.values()) job.hear({ event: "output", text: line });
    }
  }

  /** A failed capture can damage the other jobs' state, so none of them may save any more of it. */
  #abandon(failure: CaptureFailure): void {
    this.#abandoned = failure;
    this.alive = false;
    this.#child.kill("SIGKILL");
  }

  #explainExit(signal: string | undefined, otherwise = ""): Error {
    if (this.#abandoned) return this.#abandoned;
    if (this.#hung)
      return new Error(`the worker hung: no sign of life for ${formatDuration(this.options.hangSeconds)}`);
    // These reach the worker directly, from a terminal or Slurm, perhaps before it can handle them.
    if (signal === "SIGINT" || signal === "SIGTERM") return new Interrupted();
    if (signal === "SIGKILL") return new Error("the worker was killed (SIGKILL), most often for lack of memory");
    return new Error(`the worker crashed (${signal ?? otherwise})${this.#lastOutput && `: ${this.#lastOutput}`}`);
  }

  #request(request: { start: string } | { stop: string }): void {
    this.#child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  /** Runs the job in a folder, and gives its result. */
  async run<Result>(folder: string, { signal, onEvent }: JobHooks = {}): Promise<Result> {
    if (signal?.aborted) throw new Interrupted();
    const stop = (): void => this.#request({ stop: folder });
    // Counted in ticks, so that time spent suspended (Ctrl-Z, a closed lid) is not taken for silence.
    let silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++silentSeconds < this.options.hangSeconds) return;
      this.#hung = true;
      this.#child.kill("SIGKILL");
    }, 1000);
    try {
      return await new Promise<Result>((resolve, fail) => {
        const hear = (event: WorkerEvent): void => {
          if (event.event !== "output") silentSeconds = 0;
          onEvent?.(event);
          if (event.event === "finished") resolve(event.result as Result);
          if (event.event === "failed") fail(new Error(event.message));
          if (event.event === "stopped") fail(new Interrupted());
        };
        this.#jobs.set(folder, { hear, fail });
        this.#request({ start: folder });
        signal?.addEventListener("abort", stop);
      });
    } finally {
      clearInterval(watchdog);
      signal?.removeEventListener("abort", stop);
      this.#jobs.delete(folder);
    }
  }

  async close(): Promise<void> {
    this.alive = false;
    this.#child.stdin.end();
    await this.#exited;
  }
}
