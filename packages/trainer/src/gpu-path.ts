import { Interrupted } from "@morphgrid/common";
import { execa } from "execa";
import { workerEnvironment } from "./python.ts";

/** The fastest way to train on a card whose updates agree with plain ones. */
export interface GpuPath {
  /** `graphs` or `eager`, a hyphen, and `bf16` or `fp32`. */
  path: string;
  /** Why each faster path failed. */
  faults: Record<string, string>;
  summary: string;
}

/** Runs the worker's self-check on one of the visible GPUs. Unless `afresh`, it gives the answer that it remembers. */
export async function chooseGpuPath(python: string, gpu: number, afresh = false): Promise<GpuPath> {
  const args = ["-m", "morphgrid_worker.gpu.paths", ...(afresh ? ["--afresh"] : [])];
  const { failed, signal, stdout, stderr, shortMessage } = await execa(python, args, {
    env: workerEnvironment(gpu),
    reject: false,
  });
  if (signal === "SIGINT" || signal === "SIGTERM") throw new Interrupted();
  if (failed) throw new Error(stderr?.split("\n").at(-1) || shortMessage);
  return JSON.parse(stdout.split("\n").at(-1) ?? "");
}
