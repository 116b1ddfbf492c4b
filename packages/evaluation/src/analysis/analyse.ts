import { groupBy, mapValues, mean, sum } from "@morphgrid/common";
import { detokenize } from "@morphgrid/corpora";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import { type ScoringSettings, sumCounts } from "../metric.ts";
import { METRICS, type MetricName } from "../metrics.ts";
import { type Score, scoreSystem } from "../score.ts";
import { type Regression, regress } from "../typology/regression.ts";
import { AccuracyTally, type BlockCounts, type WordFacts, type WordGroup } from "./accuracy.ts";
import { classifyErrors, ERROR_CLASSES, type ErrorClass } from "./errors.ts";
import { type Word, wordsToAnalyse } from "./words.ts";

/** What the words of the references are measured with. All that is missing is left out of the analysis. */
export interface Yardsticks extends ScoringSettings {
  language: string;
  /** How often the training text has each lowercased word. */
  frequencies?: ReadonlyMap<string, number>;
  /** Lowercased words that exist, beside those of the training text and the references. */
  wordList?: { has(form: string): boolean };
  morphemes?(word: Word): number | undefined;
  fusion?(word: Word): number | undefined;
}

export interface OutputAnalysis {
  referenceWords: number;
  outputWords: number;
  /** Whether lemmas were known, or guessed from the first letters. */
  lemmatised: boolean;
  /** Extra words are counted in the output, and all others in the reference. */
  errors: Record<ErrorClass, number>;
  /** Sentences too long to align, which are in no count of words. */
  skipped: number;
  /** By the words in the reference. */
  lengths: (Record<MetricName, number> & { group: string; sentences: number })[];
  accuracy: WordGroup[];
  blocks?: BlockCounts[];
  /** Output words that are in no list, if there is a list. */
  unlisted?: { words: number; examples: string[] };
  /** Means over the references: morphemes a word, and the fusion of the words that have one. */
  indices: { synthesis?: number; fusion?: number };
  /** Of each sentence's chrF++ on its length and indices. */
  regression?: Regression;
}

const LENGTHS = Object.entries({ "1–4": 0, "5–7": 5, "8–11": 8, "12–19": 12, "20–29": 20, "30–49": 30, "50+": 50 });
export const LENGTH_BANDS = LENGTHS.map(([name]) => name);
const MAX_WORDS = 2000;
const EXAMPLES = 20;
const BLOCKS = 32;

function scoresByLength(references: readonly Word[][], scores: Record<MetricName, Score>): OutputAnalysis["lengths"] {
  const bands = groupBy(references.keys(), (i) => LENGTHS.findLast(([, from]) => references[i].length >= from)?.[0]);
  return LENGTH_BANDS.flatMap((group) => {
    const lines = bands.get(group) ?? [];
    if (lines.length === 0) return [];
    const values = mapValues(METRICS, (metric, name) =>
      metric.score(sumCounts(lines.map((i) => scores[name].counts[i]))),
    );
    return { group, sentences: lines.length, ...values };
  });
}

function findUnlisted(
  outputs: readonly Word[],
  references: readonly Word[],
  { frequencies, wordList }: Yardsticks,
): OutputAnalysis["unlisted"] {
  if (!frequencies && !wordList) return undefined;
  const seen = new Set(references.map(({ form }) => form));
  const unlisted = outputs.filter(
    ({ form }) => !/\p{N}/u.test(form) && !seen.has(form) && !frequencies?.has(form) && !wordList?.has(form),
  );
  const commonest = [...groupBy(unlisted, ({ form }) => form)].sort((a, b) => b[1].length - a[1].length);
  return { words: unlisted.length, examples: commonest.slice(0, EXAMPLES).map(([form]) => form) };
}

function meanOf(facts: readonly WordFacts[], field: keyof WordFacts): number | undefined {
  const values = facts.flatMap((own) => own[field] ?? []);
  return values.length > 0 ? mean(values) : undefined;
}

function typology(facts: readonly WordFacts[][], { counts }: Score): Pick<OutputAnalysis, "indices" | "regression"> {
  const indices = { synthesis: meanOf(facts.flat(), "morphemes"), fusion: meanOf(facts.flat(), "fusion") };
  const names = (["synthesis", "fusion"] as const).filter((name) => indices[name] !== undefined);
  if (names.length === 0) return { indices };
  const rows = facts
    .map((own, i) => ({
      score: METRICS["chrf++"].score(counts[i]),
      length: own.length,
      synthesis: meanOf(own, "morphemes"),
      fusion: meanOf(own, "fusion"),
    }))
    .filter((row) => names.every((name) => row[name] !== undefined));
  const predictors = Object.fromEntries(
    [...names, "length" as const].map((name) => [name, rows.map((row) => row[name] as number)]),
  );
  return {
    indices,
    regression: regress(
      rows.map(({ score }) => score),
      predictors,
    ),
  };
}

interface Block extends Pick<OutputAnalysis, "errors" | "referenceWords" | "outputWords"> {
  tally: AccuracyTally;
}

function newBlock(): Block {
  const errors = Object.fromEntries(ERROR_CLASSES.map((name) => [name, 0])) as Block["errors"];
  return { errors, referenceWords: 0, outputWords: 0, tally: new AccuracyTally() };
}

/** Features are left out: there are so many that correcting for them would hide all else. */
function countByBlock(blocks: readonly Block[], groups: readonly WordGroup[]): BlockCounts[] {
  const ofErrors = ERROR_CLASSES.map((group) => ({
    by: "errors" as const,
    group,
    hits: blocks.map(({ errors }) => errors[group]),
    words: blocks.map((block) => (group === "extra" ? block.outputWords : block.referenceWords)),
  }));
  const ofWords = groups.flatMap(({ by, group, within }) => {
    if (within !== "all" || by === "feature") return [];
    const own = blocks.map(({ tally }) => tally.find(by, group, within));
    return { by, group, hits: own.map((one) => one?.right ?? 0), words: own.map((one) => one?.words ?? 0) };
  });
  return [...ofErrors, ...ofWords];
}

/** Looks at one system's output beside one reference. Case and punctuation count only in the scores. */
export function analyseOutput(
  outputSentences: readonly AnnotatedSentence[],
  referenceSentences: readonly AnnotatedSentence[],
  yardsticks: Yardsticks,
): OutputAnalysis {
  const { language, frequencies, morphemes, fusion } = yardsticks;
  const [outputs, references] = [outputSentences, referenceSentences].map((sentences) =>
    sentences.map((one) => wordsToAnalyse(one, language)),
  );
  const scores = scoreSystem(outputSentences.map(detokenize), [referenceSentences.map(detokenize)], yardsticks);
  const facts = references.map((words) =>
    words.map((word) => ({
      frequency: frequencies && (frequencies.get(word.form) ?? 0),
      morphemes: morphemes?.(word),
      fusion: fusion?.(word),
    })),
  );
  const lines = [...references.keys()].filter((i) => Math.max(references[i].length, outputs[i].length) <= MAX_WORDS);
  const tally = new AccuracyTally();
  const size = Math.min(BLOCKS, references.length);
  const blocks = Array.from({ length: size }, newBlock);
  for (const line of lines) {
    const block = blocks[Math.floor((line * size) / references.length)];
    const found = classifyErrors(references[line], outputs[line]);
    block.outputWords += outputs[line].length;
    block.referenceWords += references[line].length;
    block.errors.extra += found.output.filter((error) => error === "extra").length;
    for (const [i, error] of found.reference.entries()) {
      if (error) block.errors[error]++;
      for (const own of [tally, block.tally])
        own.add(references[line][i], facts[line][i], !error || error === "reordering");
    }
  }
  return {
    referenceWords: sum(blocks.map((block) => block.referenceWords)),
    outputWords: sum(blocks.map((block) => block.outputWords)),
    lemmatised: referenceSentences.some(({ analyses }) => analyses),
    errors: mapValues(blocks[0].errors, (_, name) => sum(blocks.map(({ errors }) => errors[name]))),
    skipped: references.length - lines.length,
    lengths: scoresByLength(references, scores),
    accuracy: tally.groups,
    blocks: countByBlock(blocks, tally.groups),
    unlisted: findUnlisted(
      lines.flatMap((i) => outputs[i]),
      references.flat(),
      yardsticks,
    ),
    ...typology(facts, scores["chrf++"]),
  };
}
