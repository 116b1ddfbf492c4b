import { InputError, sum } from "@morphgrid/common";
import { ANALYSER_ADVICE, Analyser } from "@morphgrid/tagging/apertium";
import { z } from "zod";
import { Answers } from "../answers.ts";
import { BpeApplier } from "../bpe/apply.ts";
import { formatCodes } from "../bpe/codes.ts";
import { learnMerges } from "../bpe/learn.ts";
import { DEFAULT_MERGES, dropoutSchema } from "../bpe/method.ts";
import { shortfallOf } from "../facts.ts";
import { defineMethod, type WordCounts } from "../segmenter.ts";
import { recount } from "../words.ts";
import { runsOf, StemCutter } from "./cutter.ts";
import { formatHybrid, HEADER, parseHybrid, type StemSource } from "./file.ts";
import { checkCoverage, learnHybrid } from "./learn.ts";
import { askAnalyser, readAnalyses, type StemLengths } from "./stems.ts";

interface StemLookup {
  prepare?(words: Iterable<string>): Promise<void>;
  stemsOf(run: string): StemLengths;
}

function lookUpIn(source: StemSource, language: string): StemLookup {
  if (!(source instanceof Analyser)) return { stemsOf: (run) => source.get(run) ?? null };
  const answers = new Answers((runs) => askAnalyser(source, runs, language));
  return {
    prepare: (words) => answers.prepare([...words].flatMap((word) => runsOf(word, language))),
    stemsOf: (run) => answers.get(run),
  };
}

const tokensIn = (counts: WordCounts): number => sum(counts.values());

export const hybrid = defineMethod({
  description: "stem and suffix from an Apertium analyser, with Morfessor where it is unsure",
  learnSettings: z.object({
    language: z.string().default("und").describe("The language's code, for lowercasing"),
    analyser: z.string().optional().describe("A transducer for lt-proc or hfst-proc"),
    analyses: z.string().optional().describe("In its place, the saved output of one"),
    splitSuffixes: z.boolean().default(false).describe("Cut the chain of suffixes into single morphs too"),
    suffixWeight: z.number().positive().max(1000).default(1).describe("A larger weight splits that chain less"),
    guessOdds: z.number().min(1).default(20).describe("How sure Morfessor must be to cut a word without an analysis"),
    merges: z.int().positive().optional().describe("BPE merges to learn on top of the morphs"),
  }),
  applySettings: z.object({ dropout: dropoutSchema }),
  files: { analyser: ANALYSER_ADVICE, analyses: "It should be the saved output of lt-proc or hfst-proc." },
  oneLanguage: true,
  faultIn({ analyser, analyses, merges, dropout }) {
    if ((analyser === undefined) === (analyses === undefined))
      return `needs either an analyser or its saved analyses. ${ANALYSER_ADVICE}`;
    return dropout && merges === undefined ? "needs merges, for dropout to have any to skip." : undefined;
  },
  async learn({ counts, otherCounts }, settings) {
    const { language, analyser, analyses = "" } = settings;
    if (language === "und" && [...counts.keys()].filter((word) => word.includes("ı")).length > counts.size / 100) {
      throw new InputError(
        'This text has a dotless ı, so its capitals need its language: add --language, such as "tr".',
      );
    }
    const source = analyser === undefined ? await readAnalyses(analyses, language) : await Analyser.read(analyser);
    const { prepare, stemsOf } = lookUpIn(source, language);
    await prepare?.(counts.keys());
    const runs = recount(counts, (word) => runsOf(word, language));
    const coverage = checkCoverage(runs, stemsOf, analyser ?? analyses);
    const model = learnHybrid(runs, stemsOf, settings);

    const cutter = new StemCutter(model, stemsOf);
    const morphs = recount(counts, (word) => cutter.split(word));
    const both = recount([...morphs, ...(otherCounts ?? [])], (text) => [text]);
    const merges = settings.merges === undefined ? undefined : learnMerges(both, settings.merges);
    const applier = merges && new BpeApplier({ merges, separateEnd: false });
    return {
      model: formatHybrid({ model, source, merges }),
      otherModel: otherCounts && formatCodes(merges ?? learnMerges(otherCounts, DEFAULT_MERGES)),
      facts: {
        ...coverage,
        suffixes: model.suffixes.size,
        tokensAsWords: tokensIn(counts),
        tokensAsMorphs: tokensIn(morphs),
        ...(applier && { tokensAfterMerges: tokensIn(recount(morphs, (morph) => applier.split(morph))) }),
      },
      shortfall: merges && shortfallOf(merges.length, settings.merges ?? 0, "merges"),
    };
  },
  reader: {
    recognises: ([first]) => first === HEADER,
    load(lines, { dropout }, { name }) {
      const { model, source, merges } = parseHybrid(lines, name);
      if (dropout > 0 && !merges)
        throw new InputError(`${name} was learnt without --merges, so dropout has none to skip.`);
      const { prepare, stemsOf } = lookUpIn(source, model.language);
      const cutter = new StemCutter(model, stemsOf);
      const applier = merges && new BpeApplier({ merges, separateEnd: false });
      const split = (word: string, random?: () => number): string[] =>
        cutter.split(word).flatMap((morph) => applier?.split(morph, dropout, random) ?? morph);
      return {
        prepare,
        split: (word) => split(word),
        sample: dropout > 0 ? split : undefined,
        dropout,
        candidates: (word) => cutter.candidates(word),
      };
    },
  },
});
