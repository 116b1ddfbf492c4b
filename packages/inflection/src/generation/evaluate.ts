import { foldCase, percent } from "@morphgrid/common";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { FormGenerator, GenerationCounts } from "./generator.ts";
import { commonestForm } from "./lexicon.ts";
import type { StemmedSentence } from "./words.ts";

/** Shares are in percent. */
export interface GenerationScores extends GenerationCounts {
  /** The share of stems that have several candidate forms. The next three are over those alone. */
  coverage: number;
  accuracy: number;
  /** Of always taking the stem's commonest form. */
  frequent: number;
  /** How often the right form is a candidate at all. */
  oracle: number;
  /** Over all stems. */
  overall: number;
  tagAccuracy?: number;
}

/** Takes the inflections off the references, and sees how many come back. Letter case does not count. */
export function evaluateGenerator(
  generator: FormGenerator,
  sources: readonly AnnotatedSentence[],
  references: readonly StemmedSentence[],
): GenerationScores {
  const { lexicon, representation, chooser, counts } = generator;
  const fold = (text: string): string => foldCase(text, lexicon.language);
  Object.assign(counts, { stems: 0, unknown: 0, unaligned: 0 });
  const hits = { several: 0, right: 0, frequent: 0, oracle: 0, overall: 0, tags: 0 };
  for (const [n, { words }] of references.entries()) {
    const slots = words.map((word) => representation.withhold(word, lexicon));
    for (const [i, { text, entry }] of generator.fill(slots, sources[n]).entries()) {
      if (!slots[i].open) continue;
      const [wanted, forms] = [fold(words[i].form), new Set(slots[i].candidates.map(({ form }) => form))];
      const tags = [entry ?? { inflection: [] }, representation.view(words[i], lexicon.language)];
      hits.tags += Number(chooser.tagOf?.(tags[0]) === chooser.tagOf?.(tags[1]));
      hits.overall += Number(fold(text) === wanted);
      if (forms.size < 2) continue;
      hits.several++;
      hits.right += Number(fold(text) === wanted);
      hits.frequent += Number(commonestForm(slots[i].candidates)?.form === wanted);
      hits.oracle += Number(forms.has(wanted));
    }
  }
  return {
    ...counts,
    coverage: percent(hits.several, counts.stems),
    accuracy: percent(hits.right, hits.several),
    frequent: percent(hits.frequent, hits.several),
    oracle: percent(hits.oracle, hits.several),
    overall: percent(hits.overall, counts.stems),
    tagAccuracy: chooser.tagOf && percent(hits.tags, counts.stems),
  };
}
