import { detach, foldCase, InputError } from "@morphgrid/common";
import { type Analysis, NOTHING } from "../analysis.ts";
import type { Analyser } from "../apertium/analyser.ts";
import { joinCompound, lemmaOf, readUnits, tagsOfReading } from "../apertium/stream.ts";
import { type Annotator, onOurWords } from "./annotated.ts";

/** The part of speech of a word that the analyser does not know. */
export const UNKNOWN_WORD = "unknown";

/** An analyser does not see context, so this takes the longest lemma, then the fewest tags. */
function simplest(readings: readonly string[]): string {
  const ranked = readings.map((text) => ({ text, lemma: lemmaOf(text).length, tags: tagsOfReading(text).length }));
  return ranked.sort((a, b) => b.lemma - a.lemma || a.tags - b.tags || (a.text < b.text ? -1 : 1))[0].text;
}

function analysisOf(word: string, given?: string): Analysis {
  if (given === undefined)
    return { lemma: word, upos: /[\p{L}\p{N}]/u.test(word) ? UNKNOWN_WORD : "punct", feats: NOTHING };
  const reading = joinCompound(given);
  const [upos = UNKNOWN_WORD, ...features] = tagsOfReading(reading);
  return { lemma: lemmaOf(reading) || word, upos, feats: features.join("|") || NOTHING };
}

/** Asks about each distinct word once. */
export function byWord(analyse: (words: string[]) => Promise<Analysis[]>): Annotator {
  const known = new Map<string, Analysis>();
  return onOurWords(async (sentences) => {
    const asked = [...new Set(sentences.flat())].filter((word) => !known.has(word)).map(detach);
    for (const [i, analysis] of (asked.length > 0 ? await analyse(asked) : []).entries()) known.set(asked[i], analysis);
    return sentences.map((words) => words.map((word) => known.get(word) as Analysis));
  });
}

/** A word that the analyser takes apart gets the analysis of its first part. */
export function fromAnalyser(analyser: Analyser): Annotator {
  return byWord(async (words) =>
    (await analyser.analyse(words)).map(([unit], i) => {
      const readings = typeof unit === "object" ? unit.readings : [];
      return analysisOf(words[i], readings.length > 0 ? simplest(readings) : undefined);
    }),
  );
}

/** Each word gets the reading that the stream gives it most often, as written or else in lower case. */
export async function fromStream(path: string, language: string): Promise<Annotator> {
  const votes = new Map<string, Map<string, number>>();
  for await (const units of readUnits(path)) {
    for (const { surface, readings } of units.filter((unit) => unit.readings.length > 0)) {
      const own = votes.get(surface) ?? new Map<string, number>();
      const reading = simplest(readings);
      if (own.size === 0) votes.set(detach(surface), own);
      own.set(detach(reading), (own.get(reading) ?? 0) + 1);
    }
  }
  if (votes.size === 0)
    throw new InputError(
      `${path}:1: no word has both its spelling and a reading, as ^evler/ev<n><pl>$ has. apertium-tagger needs -p for that.`,
    );
  const analyses = new Map(
    [...votes].map(([word, own]) => [word, analysisOf(word, [...own].reduce((a, b) => (b[1] > a[1] ? b : a))[0])]),
  );
  const analyse = (word: string): Analysis =>
    analyses.get(word) ?? analyses.get(foldCase(word, language)) ?? analysisOf(word);
  return onOurWords(async (sentences) => sentences.map((words) => words.map(analyse)));
}
