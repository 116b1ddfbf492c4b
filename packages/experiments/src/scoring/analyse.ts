import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines } from "@morphgrid/common";
import { canonical, corpusFile, type Sentence, tokenizerIn } from "@morphgrid/corpora";
import { analyseOutput, countForms, morphologyOf, type ScoringSettings } from "@morphgrid/evaluation";
import type { Key } from "@morphgrid/pipeline";
import type { Segmenter } from "@morphgrid/segmentation";
import { analysisFile, cutsFile } from "@morphgrid/store";
import { openSegmenter } from "@morphgrid/trainer";
import { readFusionRules } from "../config/analysis.ts";
import { readPart } from "../data/annotate.ts";
import { readSegmenter } from "../data/segmenter.ts";
import { checkUnchanged, outputFile, readStepLines } from "../steps/files.ts";
import type { OutputKey, TextKind } from "../steps/step.ts";

/** It names files by their hashes. */
export interface AnalyseSettings extends ScoringSettings {
  set: string;
  language: string;
  /** How to apply the inputs `segmenter`, which is the cell's own, and `synthesis`. */
  applied: Record<string, Record<string, unknown> | undefined>;
  wordLists: string[];
  fusion?: string;
}

/** The offsets in a line at which a segmenter cuts its words. */
function findCuts({ words, spaces }: Sentence, segmenter: Segmenter): number[] {
  const cuts: number[] = [];
  let at = 0;
  for (const [i, word] of words.entries()) {
    at += spaces[i].length;
    for (const [n, piece] of segmenter.split(word).entries()) {
      if (n > 0) cuts.push(at);
      at += piece.length;
    }
  }
  return cuts;
}

interface AnalyseInputs {
  corpus: Key<"data" | "mix">;
  testset: Key<"testset">;
  translate: OutputKey;
  /** The cell's own segmenter, and the one that counts morphemes. */
  segmenter?: Key<"segmenter">;
  synthesis?: Key<"segmenter">;
  /** The references and the output, with their lemmas and tags. */
  references?: Key<"lemmatise">;
  outputs?: Key<"lemmatise">;
}

export const analyse: TextKind<AnalyseSettings, AnalyseInputs> = {
  version: 4,
  changed: "words follow Unicode's rules, and an apostrophe is not counted as a morpheme",
  portable: true,
  runsIn: "thread",
  isQuiet: () => true,
  // Training must not wait for a tagger or a segmenter that only the analysis needs, or fail with it.
  joins: ({ translate, references, synthesis, outputs }) => (references || synthesis ? outputs : translate),
  async perform({ step: { settings, paths = {} }, inputs, out }) {
    const { corpus } = inputs;
    const { set, language } = settings;
    const tokenize = tokenizerIn(inputs.testset);
    const references = await readPart(inputs.testset, inputs.references, set, "target");
    const outputs = inputs.outputs
      ? await readPart(inputs.testset, inputs.outputs, set, "target")
      : readStepLines(outputFile(inputs.translate, set)).map(canonical).map(tokenize);
    const training = corpusFile(corpus, "train", "target");
    async function open(role: "segmenter" | "synthesis", sentences: readonly Sentence[]): Promise<Segmenter> {
      const own = { model: readSegmenter(inputs[role] as string, "target"), settings: settings.applied[role] ?? {} };
      const words = sentences.flatMap((sentence) => sentence.words);
      return (await openSegmenter(own, training, words, tokenize)).segmenter;
    }
    const synthesis = inputs.synthesis ? await open("synthesis", references) : undefined;
    const rules = settings.fusion ? await readFusionRules(paths[settings.fusion]) : undefined;
    const count = async (paths: string[]): Promise<Map<string, number> | undefined> =>
      paths.length > 0 ? countForms(paths, language, tokenize) : undefined;
    const ifFilled = (path: string): string[] => (statSync(path).size > 0 ? [path] : []);
    const monolingual = ifFilled(corpusFile(corpus, "monolingual", "target"));
    const yardsticks = {
      language,
      tokenize: settings.tokenize,
      frequencies: await count(ifFilled(training)),
      wordList: await count([...monolingual, ...settings.wordLists.map((hash) => paths[hash])]),
      ...morphologyOf(synthesis, rules),
    };
    await checkUnchanged(paths);
    writeFileSync(join(out, analysisFile(set)), `${JSON.stringify(analyseOutput(outputs, references, yardsticks))}\n`);
    if (inputs.segmenter) {
      const segmenter = await open("segmenter", outputs);
      writeFileSync(
        join(out, cutsFile(set)),
        joinLines(outputs.map((sentence) => findCuts(sentence, segmenter).join(" "))),
      );
    }
    return { facts: {} };
  },
};
