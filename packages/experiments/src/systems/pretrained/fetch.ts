import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Step } from "@morphgrid/pipeline";
import { ensureLibraries, type ModelSource, writeJob } from "@morphgrid/trainer";
import { withWorker } from "../../running/one-worker.ts";
import type { NoInputs, WorkerKind } from "../../steps/step.ts";

export const FETCHING = "what the pretrained model is, once it has been fetched";

/** A name on the hub, or the hashes of a folder's files. */
export type NamedModel = { name: string; revision?: string } | { files: string[] };

export interface ModelFacts {
  family: string;
  /** The commit that the name stood for. */
  revision: string | null;
  parameters: number;
  languages: string[];
}

export function sourceOf({ settings: { model }, paths = {} }: Step<{ model: NamedModel }>): ModelSource {
  return "files" in model ? { folder: dirname(paths[model.files[0]]) } : model;
}

/** Fetches a pretrained model, and records its revision. So a store keeps to that one, whatever the hub has later. */
export const fetchModel: WorkerKind<{ model: NamedModel }, NoInputs> = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  readsInput: () => true,
  // It starts a worker of its own, here and at once: the nodes of a cluster may reach no network.
  isIdle: () => true,
  async perform({ step, out }, _, hooks) {
    const say = (message: string): void => hooks.onEvent?.({ event: "warning", message });
    await ensureLibraries("pretrained", say);
    writeJob(out, { task: "describePretrained", name: step.label, source: sourceOf(step) });
    const facts = await withWorker({ device: "cpu", say }, (runJob) => runJob<ModelFacts>(out, hooks));
    rmSync(join(out, "job.json"));
    const revision = facts.revision ? `, revision ${facts.revision.slice(0, 7)}` : "";
    return { facts, summary: `${Number((facts.parameters / 1e6).toPrecision(3))} million parameters${revision}` };
  },
};
