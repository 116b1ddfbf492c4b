import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, plural } from "@morphgrid/common";
import { corpusFile, LETTERS_FILE, lettersIn, type Tokenizer, tokenizerIn } from "@morphgrid/corpora";
import {
  formatStemmed,
  fromAnalysis,
  fromPieces,
  REPRESENTATIONS,
  readStemmed,
  type StemmedSentence,
  type StemmedWord,
} from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import { loadSegmenter, type Segmenter } from "@morphgrid/segmentation";
import type { Annotator } from "@morphgrid/tagging";
import { openAnnotator } from "../../data/annotate.ts";
import { readSegmenter } from "../../data/segmenter.ts";
import { readPortions } from "../../steps/files.ts";
import type { TextKind, WorkerKind } from "../../steps/step.ts";

const DATA_PARTS = ["train", "dev", "monolingual"];

export interface StemSettings {
  language: string;
  /** How to apply the input `segmenter`. Without one, the input `targetTags` gives the stems. */
  applied?: Record<string, unknown>;
  byTagger?: true;
  /** The test set whose references it stems, in place of the training data. */
  set?: string;
}

export function readStemmedPart(folder: string, part: string): Promise<StemmedSentence[]> {
  return readStemmed(join(folder, `${part}.jsonl`));
}

type Stemmer = (lines: readonly string[]) => Promise<StemmedSentence[]>;

function byAnalyses(annotator: Annotator, language: string): Stemmer {
  return async (lines) =>
    (await annotator(lines)).map(({ words, spaces, analyses }) => ({
      spaces,
      words: words.map((word, i) => fromAnalysis(word, analyses[i], language)),
    }));
}

/** Unless a segmenter says which piece is the stem, it is the longest. */
function byPieces(segmenter: Segmenter, language: string, tokenize: Tokenizer): Stemmer {
  const known = new Map<string, StemmedWord>();
  function stemOf(word: string): StemmedWord {
    const pieces = segmenter.split(word);
    const longest = pieces.reduce((best, piece, i) => (piece.length > pieces[best].length ? i : best), 0);
    const stemmed = fromPieces(pieces, segmenter.prefixes?.(word) ?? longest, language);
    known.set(word, stemmed);
    return stemmed;
  }
  return async (lines) => {
    const sentences = lines.map(tokenize);
    await segmenter.prepare?.(sentences.flatMap(({ words }) => words));
    return sentences.map(({ words, spaces }) => ({
      spaces,
      words: words.map((word) => known.get(word) ?? stemOf(word)),
    }));
  };
}

/** Takes every target word apart. */
export const stem: WorkerKind<
  StemSettings,
  { corpus: Key<"data" | "mix" | "testset">; segmenter?: Key<"segmenter">; targetTags?: Key<"annotate"> }
> = {
  version: 3,
  portable: false,
  runsIn: "worker",
  resumes: false,
  isIdle: ({ byTagger }) => !byTagger,
  async perform({ step: { settings }, inputs, out }, runJob, { signal }) {
    const stemmer = inputs.segmenter
      ? byPieces(
          loadSegmenter(readSegmenter(inputs.segmenter, "target"), settings.applied),
          settings.language,
          tokenizerIn(inputs.corpus),
        )
      : byAnalyses(
          (await openAnnotator(inputs.targetTags as string, runJob, { signal })) as Annotator,
          settings.language,
        );
    const [forms, stems] = [new Set<string>(), new Set<string>()];
    for (const part of settings.set ? [settings.set] : DATA_PARTS) {
      const [from, to] = [corpusFile(inputs.corpus, part, "target"), join(out, `${part}.jsonl`)];
      writeFileSync(to, "");
      for await (const lines of readPortions(from, signal)) {
        const sentences = await stemmer(lines);
        appendFileSync(to, formatStemmed(sentences));
        for (const word of part === (settings.set ?? "train") ? sentences.flatMap(({ words }) => words) : []) {
          forms.add(word.form);
          stems.add(word.stem);
        }
      }
    }
    return {
      facts: { forms: forms.size, stems: stems.size },
      summary: `${plural(forms.size, "form")} of ${plural(stems.size, "stem")}`,
    };
  },
};

/** Writes a corpus whose target side is stems or marked segments, for the steps of translation to work on. */
export const represent: TextKind<
  { target: keyof typeof REPRESENTATIONS; language: string },
  { corpus: Key<"data" | "mix">; stems: Key<"stem"> }
> = {
  version: 2,
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings }, inputs, out }) {
    const letters = lettersIn(inputs.corpus);
    if (letters) writeFileSync(join(out, LETTERS_FILE), letters);
    const { write } = REPRESENTATIONS[settings.target];
    for (const part of DATA_PARTS) {
      copyFileSync(corpusFile(inputs.corpus, part, "source"), corpusFile(out, part, "source"));
      const sentences = await readStemmedPart(inputs.stems, part);
      writeFileSync(
        corpusFile(out, part, "target"),
        joinLines(sentences.map((sentence) => write(sentence, settings.language))),
      );
    }
    return { facts: {} };
  },
};
