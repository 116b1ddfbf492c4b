import { detach } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import { baseLanguage, type Languages, languageName } from "../languages.ts";
import { SIDES, type Side } from "../settings.ts";
import type { Finding } from "./finding.ts";
import { runsOf } from "./stretches.ts";

const MAX_BLOCKS = 128;
const FIRST_BLOCK_PAIRS = 50;
/** The identifier reads no more, and is unreliable on much less. */
const SAMPLE_CHARACTERS = 2000;
const MIN_CHARACTERS = 600;
/** franc scores its best guess 1. On samples of FLORES, the right language has over 0.99, and unrelated ones under 0.97. */
const WRONG_BELOW = 0.975;
const RIGHT_ABOVE = 0.99;

/** Consecutive pairs, with the start of their text. */
export interface Block extends Record<Side, string> {
  /** Positions count the pairs that have text. */
  first: number;
  last: number;
}

/** Keeps samples from all through a corpus of unknown size, by doubling the blocks when there are too many. */
export class BlockSampler {
  blocks: Block[] = [];
  #size = FIRST_BLOCK_PAIRS;

  add(pair: Pair, position: number): void {
    if (position === this.#size * MAX_BLOCKS) {
      this.blocks = this.blocks.flatMap((block, i) => (i % 2 ? [] : { ...block, last: this.blocks[i + 1].last }));
      this.#size *= 2;
    }
    if (position % this.#size === 0) this.blocks.push({ first: position, last: position, source: "", target: "" });
    const block = this.blocks[this.blocks.length - 1];
    block.last = position;
    if (pair.source === pair.target) return;
    for (const side of SIDES) {
      if (block[side].length < SAMPLE_CHARACTERS) block[side] += ` ${detach(pair[side].slice(0, 150))}`;
    }
  }
}

export interface Verdicts {
  /** For each block, whether each side is in the other's language, if it has text enough to tell. */
  swapped: (boolean | undefined)[];
  /** For each side and block, the language that it seems to be in, if that is not the stated one. */
  foreign: Record<Side, (string | undefined)[]>;
}

/** Judges each block with franc's trigram profiles. Of a language that has none, it can only say what it is not. */
export async function identifyBlocks(blocks: readonly Block[], languages: Languages): Promise<Verdicts> {
  const [{ francAll }, { data }, { expressions }] = await Promise.all([
    import("franc-all"),
    import("franc-all/data.js"),
    import("franc-all/expressions.js"),
  ]);
  const codes = [...Object.values(data).flatMap(Object.keys), ...Object.keys(expressions)];
  const bases = new Map(codes.map((code) => [code, baseLanguage(code)]));
  const stated = { source: baseLanguage(languages.source), target: baseLanguage(languages.target) };
  const known = (side: Side): boolean => [...bases.values()].includes(stated[side]);

  function judge(text: string, side: Side): { best?: string; isOther: boolean } {
    const ranked = text.length < MIN_CHARACTERS ? [] : francAll(text).filter(([code]) => code !== "und");
    if (ranked.length === 0) return { isOther: false };
    const score = (language: string): number => ranked.find(([code]) => bases.get(code) === language)?.[1] ?? 0;
    const other = stated[side === "source" ? "target" : "source"];
    const wrong = score(stated[side]) < WRONG_BELOW;
    const isOther = wrong && score(other) >= RIGHT_ABOVE;
    return { best: wrong && known(side) ? (isOther ? other : bases.get(ranked[0][0])) : undefined, isOther };
  }

  const judged = blocks.map((block) => ({
    source: judge(block.source, "source"),
    target: judge(block.target, "target"),
  }));
  const swapped = judged.map((block, i) => {
    if (SIDES.some((side) => blocks[i][side].length < MIN_CHARACTERS)) return undefined;
    const lacksProfile = (side: Side): boolean =>
      !known(side) && block[side].isOther && block[side === "source" ? "target" : "source"].best !== undefined;
    return (block.source.isOther && block.target.isOther) || SIDES.some(lacksProfile);
  });
  const foreign = (side: Side): (string | undefined)[] =>
    judged.map((block, i) => (swapped[i] ? undefined : block[side].best));
  return { swapped, foreign: { source: foreign("source"), target: foreign("target") } };
}

export function foreignFindings(
  blocks: readonly Block[],
  { foreign }: Verdicts,
  languages: Languages,
  lineOf: (position: number) => number,
): Finding[] {
  return SIDES.flatMap((side) =>
    runsOf(blocks.length, (i) => foreign[side][i] !== undefined)
      // One odd block is mostly a list of names or units.
      .filter(([first, last]) => last > first || blocks.length <= 2)
      .map(([first, last]): Finding => {
        const guesses = foreign[side].slice(first, last + 1);
        const share = (guess?: string): number => guesses.filter((other) => other === guess).length;
        const [usual = ""] = guesses.toSorted((a, b) => share(b) - share(a));
        return {
          kind: "language",
          severity: "warning",
          from: lineOf(blocks[first].first),
          to: lineOf(blocks[last].last),
          count: blocks[last].last - blocks[first].first + 1,
          message: `the ${side} looks more like ${languageName(usual)} than ${languageName(languages[side])}`,
        };
      }),
  );
}
