import { foldCase, groupBy, sum } from "@morphgrid/common";
import type { StemmedWord } from "./words.ts";

/** One observed inflection of a stem, in one spelling. */
export interface Entry {
  stem: string;
  /** In small letters. */
  form: string;
  category: string;
  inflection: string[];
  count: number;
}

/** Rarer ones are all but never chosen, and would cost most of the time. */
const MOST_ENTRIES = 100;

function keyOf({ stem, category, inflection, form }: Omit<Entry, "count">, language: string): string {
  return `${stem}\t${category}\t${inflection.join(" ")}\t${foldCase(form, language)}`;
}

/** An entry of the form that is commonest over all its analyses. */
export function commonestForm(entries: readonly Entry[]): Entry | undefined {
  const totals = [...groupBy(entries, ({ form }) => form).values()].map((own) => ({
    entry: own[0],
    count: sum(own.map(({ count }) => count)),
  }));
  return totals.sort((a, b) => b.count - a.count)[0]?.entry;
}

/** Each stem's observed inflections. */
export class Lexicon {
  readonly #byStem: Map<string, Entry[]>;
  readonly #byForm = new Map<string, Entry>();

  /** `entries` stand commonest first. */
  constructor(
    readonly entries: readonly Entry[],
    readonly language: string,
  ) {
    this.#byStem = groupBy(entries, ({ stem }) => stem);
    for (const entry of entries.toReversed()) this.#byForm.set(entry.form, entry);
  }

  static learn(words: Iterable<StemmedWord>, language: string): Lexicon {
    const counts = new Map<StemmedWord, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const spellings = groupBy(counts, ([word]) => keyOf(word, language));
    const entries = [...spellings.values()].map((own) => {
      const { stem, form, category, inflection } = own[0][0];
      return {
        stem,
        form: foldCase(form, language),
        category,
        inflection,
        count: own.reduce((total, [, count]) => total + count, 0),
      };
    });
    const byStem = groupBy(
      entries.sort((a, b) => b.count - a.count),
      ({ stem }) => stem,
    );
    const kept = new Set([...byStem.values()].flatMap((own) => own.slice(0, MOST_ENTRIES)));
    return new Lexicon(
      entries.filter((entry) => kept.has(entry)),
      language,
    );
  }

  entriesOf(stem: string): readonly Entry[] {
    return this.#byStem.get(stem) ?? [];
  }

  entryOfForm(form: string): Entry | undefined {
    return this.#byForm.get(foldCase(form, this.language));
  }
}
