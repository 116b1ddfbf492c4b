import { featuresOf, partOfSpeech } from "@morphgrid/tagging";
import type { Word } from "./words.ts";

/** How many reference words of a group the output has. */
export interface WordGroup {
  by: "frequency" | "pos" | "feature" | "synthesis" | "fusion";
  group: string;
  /** `all`, or a part of speech or a band of frequency that the group is narrowed to. */
  within: string;
  words: number;
  right: number;
}

/** A class of errors or a group of words, in each of some runs of neighbouring sentences. Resampling those gives intervals. */
export interface BlockCounts {
  by: "errors" | WordGroup["by"];
  group: string;
  hits: number[];
  words: number[];
}

export interface WordFacts {
  frequency?: number;
  morphemes?: number;
  fusion?: number;
}

/** Each band's name, and the count in training that it starts at. */
const BANDS = Object.entries({ unseen: 0, "1–2": 1, "3–9": 3, "10–99": 10, "100+": 100 });
export const FREQUENCY_BANDS = BANDS.map(([name]) => name);
const MOST_MORPHEMES = 5;

export class AccuracyTally {
  readonly #groups = new Map<string, WordGroup>();

  #count(
    by: WordGroup["by"],
    group: string | undefined,
    scopes: readonly (string | undefined)[],
    right: boolean,
  ): void {
    if (group === undefined) return;
    for (const within of scopes.filter((scope) => scope !== undefined)) {
      const key = `${by}\t${group}\t${within}`;
      const own = this.#groups.get(key) ?? { by, group, within, words: 0, right: 0 };
      own.words++;
      own.right += Number(right);
      this.#groups.set(key, own);
    }
  }

  add({ analysis }: Word, { frequency, morphemes, fusion }: WordFacts, right: boolean): void {
    const band = frequency === undefined ? undefined : BANDS.findLast(([, from]) => frequency >= from)?.[0];
    const pos = analysis && partOfSpeech(analysis);
    this.#count("frequency", band, ["all"], right);
    this.#count("pos", pos, ["all"], right);
    for (const feature of new Set(analysis ? featuresOf(analysis) : []))
      this.#count("feature", feature, ["all"], right);
    const synthesis = (morphemes ?? 0) >= MOST_MORPHEMES ? `${MOST_MORPHEMES}+` : morphemes?.toString();
    this.#count("synthesis", synthesis, ["all", pos, band], right);
    this.#count("fusion", fusion?.toFixed(2), ["all", band], right);
  }

  find(by: WordGroup["by"], group: string, within: string): WordGroup | undefined {
    return this.#groups.get(`${by}\t${group}\t${within}`);
  }

  get groups(): WordGroup[] {
    return [...this.#groups.values()];
  }
}
