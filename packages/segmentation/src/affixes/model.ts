import { sum } from "@morphgrid/common";
import type { WordCounts } from "../segmenter.ts";
import { PieceIndex } from "../trie.ts";
import { nextCharacter } from "../words.ts";

export const CLASSES = ["prefixes", "stems", "suffixes"] as const;
/** In characters. Products over so many morphs still fit in a double. */
export const LONGEST_MORPH = 28;

export interface Priors {
  affixAlpha: number;
  stemAlpha: number;
}

/** How many word types use each morph, and how many distinct substrings all those words have. */
export type AffixCounts = Record<(typeof CLASSES)[number], WordCounts> & { substrings: number };

export interface Morphs {
  prefixes: string[];
  stem: string;
  suffixes: string[];
}

/** The chance of one more affix: geometric, with a uniform prior. */
export function chainChance(affixes: number, words: number): number {
  return (affixes + 1) / (affixes + words + 2);
}

interface MorphClass {
  index: PieceIndex;
  /** Log-probabilities. Those of affixes include the chance of one more. */
  scores: number[];
  unseen: number;
}

interface Path {
  score: number;
  start: number;
  kind: number;
  previous?: Path;
}

/** Finds the likeliest prefixes, stem and suffixes of any word. */
export class AffixModel {
  readonly #classes: MorphClass[];

  constructor(
    counts: AffixCounts,
    private readonly settings: Priors & { minStem: number },
  ) {
    this.#classes = CLASSES.map((name) => {
      const alpha = name === "stems" ? settings.stemAlpha : settings.affixAlpha;
      const total = sum(counts[name].values());
      const onward = name === "stems" ? 1 : chainChance(total, sum(counts.stems.values()));
      const score = (count: number): number =>
        Math.log((onward * (count + alpha)) / (total + counts.substrings * alpha));
      return {
        index: new PieceIndex([...counts[name].keys()]),
        scores: Array.from(counts[name].values(), score),
        unseen: score(0),
      };
    });
  }

  analyse(word: string): Morphs {
    const minStem = Math.min(this.settings.minStem, [...word].length);
    // The best path to each place, among those before the stem and among those past it.
    const [early, late] = [0, 1].map(() => new Array<Path | undefined>(word.length + 1));
    early[0] = { score: 0, start: 0, kind: -1 };
    for (let start = 0; start < word.length; start = nextCharacter(word, start)) {
      for (const [kind, { index, scores, unseen }] of this.#classes.entries()) {
        const [previous, into] = [(kind === 2 ? late : early)[start], kind === 0 ? early : late];
        if (!previous) continue;
        const known = new Map<number, number>();
        index.match(word, start, (id, end) => known.set(end, scores[id]));
        for (let end = start, length = 1; end < word.length && length <= LONGEST_MORPH; length++) {
          end = nextCharacter(word, end);
          const score = previous.score + (known.get(end) ?? unseen);
          if ((kind !== 1 || length >= minStem) && score > (into[end]?.score ?? -Infinity))
            into[end] = { score, start, kind, previous };
        }
      }
    }
    const morphs: string[][] = [[], [], []];
    for (let path = late[word.length], end = word.length; path?.previous; path = path.previous) {
      morphs[path.kind].push(word.slice(path.start, end));
      end = path.start;
    }
    return { prefixes: morphs[0].reverse(), stem: morphs[1].join(""), suffixes: morphs[2].reverse() };
  }
}
