import { rmSync } from "node:fs";
import { type FileRef, fetchFile } from "@morphgrid/corpora";
import type { Step } from "@morphgrid/pipeline";
import type { AnnotationSettings } from "@morphgrid/tagging";
import { type JobHooks, readTreebanks, type TaggerRequest, type TaggerResult, trainTagger } from "@morphgrid/trainer";
import { checkUnchanged } from "../steps/files.ts";
import type { NoInputs, WorkerKind } from "../steps/step.ts";
import { trainOnce } from "../systems/train.ts";

/** It names local files by their hashes. */
export interface TaggerStepSettings {
  treebank: Extract<AnnotationSettings, { treebank: unknown }>["treebank"];
  language: string;
}

/** The path of a file that a step's settings name by its hash or its address. */
export function locateFile(
  { paths = {}, settings }: Step<{ language: string }>,
  file: FileRef,
  hooks: JobHooks,
): Promise<string> {
  const say = (message: string): void => hooks.onEvent?.({ event: "warning", message });
  return fetchFile(typeof file === "string" ? paths[file] : file, settings.language, { say });
}

async function requestOf(step: Step<TaggerStepSettings>, hooks: JobHooks): Promise<TaggerRequest> {
  const { train, dev, vectors, ...settings } = step.settings.treebank;
  const locate = (file: FileRef): Promise<string> => locateFile(step, file, hooks);
  return { train: await locate(train), dev: await locate(dev), vectors: vectors && (await locate(vectors)), settings };
}

export const tagger: WorkerKind<TaggerStepSettings, NoInputs> = {
  version: 4,
  changed: "it reads its treebank in one spelling, and is validated less often",
  portable: false,
  runsIn: "worker",
  resumes: true,
  async check(step, say) {
    await readTreebanks(await requestOf(step, { onEvent: (event) => event.event === "warning" && say(event.message) }));
  },
  async perform({ step, out }, runJob, hooks) {
    const train = async (): Promise<TaggerResult> => trainTagger(await requestOf(step, hooks), out, runJob, hooks);
    const { curve, seconds, stillImproving: _, expectedGain: __, ...facts } = await trainOnce(out, train);
    await checkUnchanged(step.paths ?? {}).catch((error) => {
      rmSync(out, { recursive: true });
      throw error;
    });
    const summary = `on dev, ${facts.devTagAccuracy.toFixed(3)} of tag sets are right`;
    return { facts, curve: curve.map((point) => ({ ...point })), seconds, summary };
  },
};
