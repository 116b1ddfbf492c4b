import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isBlank, joinLines, plural } from "@morphgrid/common";
import { corpusFile, HabitLearner, lettersIn, type Sentence, SIDES, tokenizerIn } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import type { Segmenter } from "@morphgrid/segmentation";
import {
  ensureLibraries,
  openSegmenter,
  type PretrainedDescription,
  writeJob,
  writeNpy,
  writePretrainedCodec,
} from "@morphgrid/trainer";
import { readSegmenter } from "../../data/segmenter.ts";
import { readStepLines } from "../../steps/files.ts";
import type { WorkerKind } from "../../steps/step.ts";
import { type NamedModel, sourceOf } from "./fetch.ts";

export interface AdaptSettings extends Pick<PretrainedDescription, "codes" | "prefix" | "parameters"> {
  model: NamedModel;
  vocabulary: "keep" | "characters" | "extend";
  /** How to apply the input `segmenter`. */
  applied?: Record<string, unknown>;
  /** It will not be trained, and takes each line whole. */
  untuned?: true;
}

type Fit = { unknownRate: number; piecesPerWord: number };
type Adapted = Record<"before" | "source" | "target", Fit> & Required<Pick<PretrainedDescription, "added">>;

/** As SentencePiece writes pieces: `▁talo ssa .` */
function showPieces({ words, spaces }: Sentence, segmenter: Segmenter): string {
  return words.map((word, i) => (i === 0 || spaces[i] ? "▁" : "") + segmenter.split(word).join(" ")).join(" ");
}

function describeFit({ unknownRate, piecesPerWord }: Fit): string {
  return `${piecesPerWord.toFixed(2)} pieces a target word, ${unknownRate.toFixed(2)}% of them unknown`;
}

/** Fits a pretrained model's vocabulary to a corpus. Its folder is the data to fine-tune on, and the untuned model. */
export const adapt: WorkerKind<AdaptSettings, { corpus: Key<"data" | "mix">; segmenter?: Key<"segmenter"> }> = {
  version: 1,
  portable: false,
  runsIn: "worker",
  resumes: false,
  check: (_, say) => ensureLibraries("pretrained", say),
  async perform({ step, inputs, out }, runJob, hooks) {
    const { codes, prefix, parameters, vocabulary, applied = {}, untuned } = step.settings;
    const tokenize = tokenizerIn(inputs.corpus);
    const habits = new HabitLearner();
    for (const part of ["train", "dev"]) {
      const all = SIDES.map((side) => readStepLines(corpusFile(inputs.corpus, part, side)));
      const texts = all.map((lines) => lines.filter((_, i) => all.every((side) => !isBlank(side[i]))));
      for (const [i, side] of SIDES.entries()) writeFileSync(corpusFile(out, part, side), joinLines(texts[i]));
      // In our words, so that batches are those of every other cell.
      const sizes = texts[0].map((line, i) => {
        const source = tokenize(line);
        if (part === "train") habits.add(source);
        return 1 + Math.max(source.words.length, tokenize(texts[1][i]).words.length);
      });
      writeNpy(out, `${part}.sizes`, Int32Array.from(sizes));
      if (!inputs.segmenter) continue;
      const targets = texts[1].map(tokenize);
      const own = { model: readSegmenter(inputs.segmenter, "target"), settings: applied };
      const { segmenter } = await openSegmenter(
        own,
        corpusFile(out, "train", "target"),
        targets.flatMap(({ words }) => words),
        tokenize,
      );
      writeFileSync(join(out, `${part}.pieces`), joinLines(targets.map((sentence) => showPieces(sentence, segmenter))));
    }
    const pretrained = { source: sourceOf(step), parameters, codes, prefix };
    writeJob(out, { task: "adaptPretrained", pretrained, vocabulary });
    const { added, ...fits } = await runJob<Adapted>(out, hooks);
    rmSync(join(out, "job.json"));
    const text = { letters: lettersIn(inputs.corpus), sentences: untuned ? undefined : habits.habits() };
    writePretrainedCodec(out, { pretrained: { ...pretrained, added }, text });
    const fresh = Object.values(codes).filter((code) => added.some(([token]) => token === code));
    const summary = [
      describeFit(fits.before),
      added.length > 0 && `with ${plural(added.length, "new token")}, ${describeFit(fits.target)}`,
      fresh.length > 0 && `new language code: ${fresh.join(", ")}`,
    ];
    return { facts: { ...fits, added: added.length }, summary: summary.filter(Boolean).join("; ") };
  },
};
