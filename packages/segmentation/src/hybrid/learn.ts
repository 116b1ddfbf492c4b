import { InputError, sum } from "@morphgrid/common";
import { countMorphs } from "../morfessor/lexicon.ts";
import { dampen } from "../morfessor/method.ts";
import { trainMorfessor } from "../morfessor/train.ts";
import type { WordCounts } from "../segmenter.ts";
import { cutAt, tally } from "../words.ts";
import type { HybridModel } from "./cutter.ts";
import { isAlphabetic, type StemLengths } from "./stems.ts";

/** Analysers of other languages know names and short words by chance, but seldom this share of the types. */
const MIN_COVERAGE = 0.1;
/** Guessing with rarer suffixes lowers precision and adds no recall. */
const MIN_SUFFIX_WORDS = 3;

interface HybridSettings extends Pick<HybridModel, "language" | "guessOdds"> {
  splitSuffixes: boolean;
  suffixWeight: number;
}

/** The shares of the alphabetic types and tokens that the analyser knows. `name` is the analyser's. */
export function checkCoverage(
  runs: WordCounts,
  stemsOf: (run: string) => StemLengths,
  name: string,
): { knownTypes: number; knownTokens: number } {
  const words = [...runs].filter(([run]) => isAlphabetic(run));
  const known = words.filter(([run]) => stemsOf(run) !== null);
  const tokens = (entries: typeof words): number => sum(entries.map(([, count]) => count));
  const knownTypes = known.length / Math.max(words.length, 1);
  if (knownTypes < MIN_COVERAGE) {
    const share = `${known.length.toLocaleString("en")} of the text's ${words.length.toLocaleString("en")} different words`;
    throw new InputError(`${name} knows only ${share}. Is it for another language?`);
  }
  return { knownTypes, knownTokens: tokens(known) / tokens(words) };
}

/** The analysed words supervise Morfessor, and those with only one possible stem give the known suffixes. */
export function learnHybrid(
  runs: WordCounts,
  stemsOf: (run: string) => StemLengths,
  { language, splitSuffixes, suffixWeight, guessOdds }: HybridSettings,
): HybridModel {
  const annotations = new Map<string, string[][]>();
  for (const run of runs.keys()) {
    const stems = stemsOf(run);
    if (stems?.length)
      annotations.set(
        run,
        stems.map((stem) => cutAt(run, [stem])),
      );
  }
  const suffixes = tally([...annotations.values()].flatMap(([only, other]) => (other ? [] : only.slice(1))));
  const suffixLexicon =
    splitSuffixes && suffixes.size > 0
      ? countMorphs(trainMorfessor(dampen(suffixes, "ones"), { corpusWeight: suffixWeight }).words)
      : undefined;
  return {
    language,
    guessOdds,
    lexicon: countMorphs(trainMorfessor(dampen(runs, "ones"), { annotations }).words),
    suffixes: new Set([...suffixes].flatMap(([suffix, count]) => (count >= MIN_SUFFIX_WORDS ? [suffix] : []))),
    suffixLexicon,
  };
}
