import type { WordCounts } from "../segmenter.ts";

/** So many affixes must lead into one part for it to be an affix too. */
const LEAST_PARTNERS = 4;
/** A single letter ends many affixes by chance. */
const SHORTEST_PART = 2;

/**
 * Sampling one word at a time leaves affixes that always go together as one, such as Swahili's `ali` and `wali`.
 * This cuts an affix after its outer part, where that is an affix itself and the rest follows several such.
 */
export function affixSplitter(affixes: WordCounts, side: "prefixes" | "suffixes"): (affix: string) => string[] {
  const inward = (text: string): string[] => (side === "prefixes" ? [...text] : [...text].reverse());
  const spell = (letters: string[]): string => inward(letters.join("")).join("");
  function cutsOf(affix: string): [outer: string, inner: string][] {
    const letters = inward(affix);
    return letters
      .map((_, at): [string, string] => [spell(letters.slice(0, at)), spell(letters.slice(at))])
      .filter(([outer], at) => affixes.has(outer) && letters.length - at >= SHORTEST_PART);
  }
  const partners = new Map<string, number>();
  for (const [, inner] of [...affixes.keys()].flatMap(cutsOf)) partners.set(inner, (partners.get(inner) ?? 0) + 1);
  return function split(affix): string[] {
    const [outer, inner] = cutsOf(affix).findLast(([, own]) => (partners.get(own) ?? 0) >= LEAST_PARTNERS) ?? [];
    if (outer === undefined || inner === undefined) return [affix];
    return side === "prefixes" ? [...split(outer), inner] : [inner, ...split(outer)];
  };
}
