import { foldCase } from "@morphgrid/common";
import type { Link } from "@morphgrid/corpora";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { TrainingData } from "../chooser.ts";
import type { LogLinear } from "../loglinear/model.ts";
import { extractPhrases } from "./extract.ts";

/** A row of a sentence's phrase table. Its words are in small letters. */
export interface Phrase {
  source: string[];
  target: string[];
  links: Link[];
  /** Relative frequencies, of the stems if the phrase is synthetic. */
  targetGivenSource: number;
  sourceGivenTarget: number;
  /** For a phrase that was inflected for this sentence: the summed log-probability, and each inflected word's category. */
  synthetic?: { logProb: number; categories: string[] };
}

export interface PhraseLimits {
  /** In words, on each side. */
  longest: number;
  /** Translations of one source phrase, of each sort. */
  translations: number;
}

type Table = Map<string, Phrase[]>;

function* spansOf(words: readonly string[], longest: number): Generator<[from: number, text: string]> {
  for (let from = 0; from < words.length; from++)
    for (let to = from + 1; to <= Math.min(words.length, from + longest); to++)
      yield [from, words.slice(from, to).join(" ")];
}

/** Only the wanted source phrases are kept, so a second pass counts how often their targets occur with any source. */
function countPhrases(
  corpus: readonly { source: string[]; target: string[]; links: Link[] }[],
  wanted: ReadonlySet<string>,
  { longest, translations }: PhraseLimits,
): Table {
  function* allPhrases(): Generator<[source: string, target: string, links: Link[]]> {
    for (const { source, target, links } of corpus) {
      for (const pair of extractPhrases([source.length, target.length], links, longest))
        yield [source.slice(...pair.source).join(" "), target.slice(...pair.target).join(" "), pair.links];
    }
  }
  const found = new Map<string, Map<string, { count: number; links: Link[]; lead: number }>>();
  const targetCounts = new Map<string, number>();
  for (const [source, target, links] of allPhrases()) {
    if (!wanted.has(source)) continue;
    const own = found.get(source) ?? new Map();
    const phrase = own.get(target) ?? { count: 0, links, lead: 0 };
    // A running vote, which finds the alignment that most occurrences have.
    if (phrase.lead === 0) phrase.links = links;
    phrase.lead += `${phrase.links}` === `${links}` ? 1 : -1;
    phrase.count++;
    found.set(source, own.set(target, phrase));
    targetCounts.set(target, 0);
  }
  for (const [, target] of allPhrases()) {
    const count = targetCounts.get(target);
    if (count !== undefined) targetCounts.set(target, count + 1);
  }
  return new Map(
    [...found].map(([source, targets]) => {
      const ranked = [...targets].sort((a, b) => b[1].count - a[1].count);
      const total = ranked.reduce((sum, [, { count }]) => sum + count, 0);
      const phrases = ranked.slice(0, translations).map(([target, { count, links }]) => ({
        source: source.split(" "),
        target: target.split(" "),
        links,
        targetGivenSource: count / total,
        sourceGivenTarget: count / (targetCounts.get(target) as number),
      }));
      return [source, phrases];
    }),
  );
}

/** For each input sentence: the ordinary phrases that fit it, and phrases of stems inflected for their place in it. */
export function* phraseTables(
  model: LogLinear,
  pairs: TrainingData["pairs"],
  inputs: readonly AnnotatedSentence[],
  limits: PhraseLimits,
): Generator<{ words: string[]; phrases: Phrase[] }> {
  const languages = model.aligner.settings;
  const lower = ({ words }: AnnotatedSentence): string[] => words.map((word) => foldCase(word, languages.source));
  const wanted = new Set(
    inputs.flatMap((input) => Array.from(spansOf(lower(input), limits.longest), ([, text]) => text)),
  );
  const stemmed = pairs.map(({ source, target }) => {
    const stems = target.map(({ stem }) => stem);
    return { source: lower(source), target: stems, links: model.aligner.align([source.words, stems]) };
  });
  const inflected = stemmed.map((pair, i) => ({
    ...pair,
    target: pairs[i].target.map(({ form }) => foldCase(form, languages.target)),
  }));
  const [ofStems, ofForms] = [stemmed, inflected].map((corpus) => countPhrases(corpus, wanted, limits));

  for (const input of inputs) {
    const inflect = model.inflecting(input);
    function synthesise(phrase: Phrase, from: number): Phrase {
      const synthetic = { logProb: 0, categories: [] as string[] };
      const target = phrase.target.map((stem, i) => {
        const link = phrase.links.find(([, own]) => own === i);
        const [best, second] = link ? inflect(stem, from + link[0]) : [];
        if (second) {
          synthetic.logProb += Math.log(best.chance);
          synthetic.categories.push(best.entry.category);
        }
        return best ? best.entry.form : stem;
      });
      return { ...phrase, target, synthetic };
    }
    const words = lower(input);
    const spans = [...spansOf(words, limits.longest)];
    const ordinary = [...new Set(spans.map(([, text]) => text))].flatMap((text) => ofForms.get(text) ?? []);
    const made = spans
      .flatMap(([from, text]) => (ofStems.get(text) ?? []).map((phrase) => synthesise(phrase, from)))
      .filter(({ synthetic }) => synthetic?.categories.length);
    // A table cannot tell two places of one source phrase apart, so their equal rows are one.
    const distinct = new Map(made.toReversed().map((phrase) => [`${phrase.source}\t${phrase.target}`, phrase]));
    yield { words, phrases: [...ordinary, ...[...distinct.values()].reverse()] };
  }
}
