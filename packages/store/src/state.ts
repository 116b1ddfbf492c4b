import { kindOf, type RunRecord, resultKeys } from "./records.ts";
import type { Store } from "./store.ts";

export type Status = "done" | "running" | "queued" | "failed" | "pending";

export interface State {
  status: Status;
  /** The step that the status is about, unless it is `done`. */
  step?: string;
  detail?: string;
}

export function stepState(store: Store, key: string): State {
  if (store.hasFiles(key)) return { status: "done" };
  const workspace = store.workspace(key);
  const kind = kindOf(key);
  const { fraction, detail } = workspace.read("progress") ?? {};
  const share = fraction === undefined ? kind : `${kind} ${Math.floor(100 * fraction)}%`;
  const progress = detail ? `${share} (${detail})` : share;
  if (workspace.isClaimed()) return { status: "running", step: key, detail: progress };
  const failure = workspace.read("failure");
  if (failure) return { status: "failed", step: key, detail: `${kind}: ${failure.message}` };
  const submission = workspace.read("submission");
  if (submission)
    return { status: "queued", step: key, detail: `${kind}: Slurm job ${submission.id ?? submission.name}` };
  if (store.shelfOf(key)) return { status: "done" };
  return { status: "pending", step: key, detail: fraction === undefined ? undefined : `stopped at ${progress}` };
}

export function runState(store: Store, run: RunRecord): State {
  if (store.hasFiles(run.steps.score)) {
    const open = resultKeys(run)
      .map((key) => stepState(store, key))
      .find(({ status }) => status !== "done");
    return open?.step ? { status: "done", detail: `${kindOf(open.step)} step: ${open.status}` } : { status: "done" };
  }
  const states = Object.values(run.steps).map((key) => stepState(store, key));
  for (const status of ["failed", "running", "queued"]) {
    const state = states.find((other) => other.status === status);
    if (state) return state;
  }
  return states.find((state) => state.detail) ?? { status: "pending" };
}
