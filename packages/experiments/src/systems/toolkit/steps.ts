import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  InputError,
  isBlank,
  joinLines,
  listFolder,
  plural,
  readJson,
  readLines,
  seededRandom,
  writeJson,
} from "@morphgrid/common";
import {
  canonical,
  corpusFile,
  lettersIn,
  respell,
  SIDES,
  type Side,
  type Spelling,
  tokenizerFor,
  tokenizerIn,
} from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { joinTokens, lineSegmenter, loadSegmenter, prepareLines } from "@morphgrid/segmentation";
import { type JobHooks, openSegmenter, type RunJob, type SideSegmenter, writeJob } from "@morphgrid/trainer";
import { execa } from "execa";
import { readSegmenter } from "../../data/segmenter.ts";
import { checkUnchanged, outputFile, readStepLines } from "../../steps/files.ts";
import type { WorkerKind } from "../../steps/step.ts";

/** Where the command for training must leave all that the other needs. */
const MODEL = "model";
/** That folder and the user's files. A step has only plain files. */
const ARCHIVE = "model.tar";
const USE_FILE = "toolkit.json";

export interface ToolkitSettings {
  train: string;
  translate: string;
  /** By their hashes. */
  files: string[];
  programs?: string[];
  environment: Record<string, string>;
  applied: Record<Side, Record<string, unknown>>;
}

/** What translating needs of a training. */
interface Use extends Pick<ToolkitSettings, "translate" | "environment"> {
  letters: string;
  segmenter: SideSegmenter;
  pieceCounts?: [string, number][];
}

export const trainToolkit: WorkerKind<
  ToolkitSettings,
  { corpus: Key<"data" | "mix"> } & Record<Side, Key<"segmenter">>
> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  // So that the toolkit finds its own checkpoints.
  resumes: true,
  fillsGpu: () => true,
  async perform({ step: { settings, paths = {} }, inputs, out }, runJob, hooks) {
    const { train, translate, environment } = settings;
    const [work, own] = [join(out, "work"), settings.files.map((hash) => paths[hash])];
    mkdirSync(join(work, MODEL), { recursive: true });
    for (const path of own) copyFileSync(path, join(work, basename(path)));
    await checkUnchanged(paths);
    const tokenizer = tokenizerIn(inputs.corpus);
    for (const side of SIDES) {
      const segmenter = { model: readSegmenter(inputs[side], side), settings: settings.applied[side] };
      const [training, dev] = ["train", "dev"].map((part) => corpusFile(inputs.corpus, part, side));
      const words = readStepLines(dev).flatMap((line) => tokenizer(line).words);
      const opened = await openSegmenter(segmenter, training, words, tokenizer);
      for (const [path, random] of [
        [training, seededRandom(Number(environment.SEED))],
        [dev, undefined],
      ] as const) {
        const segment = lineSegmenter(opened.segmenter, { tokenizer, random });
        writeFileSync(join(work, basename(path)), joinLines(readStepLines(path).map((line) => squeeze(segment(line)))));
      }
      const use: Use = {
        translate,
        environment,
        letters: lettersIn(inputs.corpus),
        segmenter,
        pieceCounts: opened.pieceCounts && [...opened.pieceCounts],
      };
      if (side === "source") writeJson(join(out, USE_FILE), use);
    }
    writeJob(work, { task: "command", command: train, environment });
    await runJob(work, hooks);
    if (listFolder(join(work, MODEL)).length === 0)
      throw new InputError(
        `the command "${train}" left nothing in the folder ${MODEL}, which is all that is kept for translating.`,
      );
    await execa("tar", ["-chf", join(out, ARCHIVE), "-C", work, MODEL, ...own.map((path) => `./${basename(path)}`)]);
    copyFileSync(join(work, "toolkit.log"), join(out, "toolkit.log"));
    rmSync(work, { recursive: true });
    return { facts: {} };
  },
};

/** Toolkits split on single spaces, and some take other white space for the end of a line. */
function squeeze(line: string): string {
  return line.replace(/\p{White_Space}+/gu, " ").trim();
}

/** Segments raw text, gives it to a trained toolkit, and joins what comes back. An empty line stays empty. */
export async function translateWithToolkit(
  model: string,
  given: readonly string[],
  scratch: string,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<string[]> {
  const { translate, environment, letters, segmenter: saved, pieceCounts } = readJson<Use>(join(model, USE_FILE));
  const segmenter = loadSegmenter(saved.model, saved.settings, { pieceCounts: pieceCounts && new Map(pieceCounts) });
  const [tokenizer, lines] = [tokenizerFor(letters), given.map(canonical)];
  await prepareLines(segmenter, lines, tokenizer);
  const inputs = lines
    .filter((line) => !isBlank(line))
    .map(lineSegmenter(segmenter, { tokenizer }))
    .map(squeeze);
  try {
    mkdirSync(scratch, { recursive: true });
    await execa("tar", ["-xf", join(model, ARCHIVE), "-C", scratch]);
    writeFileSync(join(scratch, "input"), joinLines(inputs));
    writeJob(scratch, { task: "command", command: translate, environment });
    await runJob(scratch, hooks);
    const outputs = await readLines(join(scratch, "output"));
    if (outputs.length !== inputs.length)
      throw new InputError(
        `the command "${translate}" printed ${plural(outputs.length, "line")} for ${plural(inputs.length, "sentence")}.`,
      );
    let next = 0;
    return lines.map((line) => (isBlank(line) ? "" : canonical(joinTokens(squeeze(outputs[next++])))));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const runToolkit: WorkerKind<
  { set: string; spelling?: Spelling },
  { sources: Key<"sources">; train: Key<"trainToolkit"> }
> = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  joins: ({ train }) => train,
  async perform(
    {
      step: {
        settings: { set, spelling },
      },
      inputs,
      out,
    },
    runJob,
    hooks,
  ) {
    const sources = readStepLines(corpusFile(inputs.sources, set, "source"));
    const lines = await translateWithToolkit(inputs.train, sources, join(out, "job"), runJob, hooks);
    writeFileSync(outputFile(out, set), respell(joinLines(lines), spelling));
    return { facts: {} };
  },
};
