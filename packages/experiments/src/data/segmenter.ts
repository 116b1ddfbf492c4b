import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusFile, readAligned, SIDES, type Side, tokenizerIn } from "@morphgrid/corpora";
import {
  countFileWords,
  describeFacts,
  learnSegmenter,
  METHODS,
  type MethodSettings,
  mapSettingFiles,
  readTrainingText,
  type SentencePair,
  splitPairs,
  type Tokenizer,
} from "@morphgrid/segmentation";
import { tokenizerOf } from "@morphgrid/tagging";
import { annotatedFile } from "@morphgrid/trainer";
import { checkUnchanged } from "../steps/files.ts";
import type { CorpusKey, TagsKey, TextKind } from "../steps/step.ts";

export interface SegmenterStepSettings {
  /** The sides whose text it learns from. */
  sides: Side[];
  /** It names files by their hashes. */
  learn: MethodSettings;
  /** For a method that suits one language: the side that gets a model of its own from it. */
  other?: Side;
  /** The hashes of other files that its commands name. */
  programs?: string[];
}

const MODEL_FILE = "model.txt";

/** The lines of the model that a segmenter step made for a side. */
export function readSegmenter(folder: string, side: Side): string[] {
  const own = join(folder, `${side}.${MODEL_FILE}`);
  return readFileSync(existsSync(own) ? own : join(folder, MODEL_FILE), "utf8").split("\n");
}

async function* readPairs(corpus: string, sides: readonly Side[], tokenize: Tokenizer): AsyncGenerator<SentencePair[]> {
  for (const side of sides) {
    const files = [
      corpusFile(corpus, "train", side === "source" ? "target" : "source"),
      corpusFile(corpus, "train", side),
    ];
    yield* splitPairs(readAligned(files), tokenize);
  }
}

export interface SegmenterInputs {
  corpus: CorpusKey;
  /** Supplied CoNLL-U, whose words replace ours. */
  sourceWords?: TagsKey;
  targetWords?: TagsKey;
}

export const segmenter: TextKind<SegmenterStepSettings, SegmenterInputs> = {
  version: 2,
  changed: "words follow Unicode's rules",
  method: ({ learn }) => METHODS[learn.method],
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings, paths = {} }, inputs, out }) {
    const { sides, learn, other } = settings;
    const filesOf = (side: Side): string[] =>
      (["train", "monolingual"] as const).map((part) => corpusFile(inputs.corpus, part, side));
    const supplied = SIDES.flatMap((side) => inputs[`${side}Words`] ?? []);
    const tokenize = await tokenizerOf(
      supplied.map((folder) => annotatedFile(folder, "train")),
      tokenizerIn(inputs.corpus),
    );
    const text = {
      ...(await readTrainingText(sides.flatMap(filesOf), tokenize)),
      pairs: () => readPairs(inputs.corpus, sides, tokenize),
      otherCounts: other && (await countFileWords(filesOf(other), tokenize)),
    };
    const { model, otherModel, facts, shortfall } = await learnSegmenter(
      text,
      mapSettingFiles(learn, (hash) => paths[hash]),
    );
    await checkUnchanged(paths);
    writeFileSync(join(out, MODEL_FILE), model);
    if (otherModel) writeFileSync(join(out, `${other}.${MODEL_FILE}`), otherModel);
    return {
      facts: { ...facts, shortfall },
      summary: shortfall ? `the corpus allows ${shortfall}` : describeFacts(facts),
    };
  },
};
