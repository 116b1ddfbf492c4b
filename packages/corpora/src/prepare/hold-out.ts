import { groupBy } from "@morphgrid/common";
import type { Survey } from "./survey.ts";

/** A group above this size would make a test set be mostly about one sentence, so it is drawn last. */
const LARGE_GROUP = 10;

/** Groups pairs that share a sentence on either side, directly or through other pairs. */
function linkPairs(survey: Survey, pairs: readonly number[]): number[][] {
  const parents = Int32Array.from(survey.ranks.keys());
  function root(pair: number): number {
    while (parents[pair] !== pair) pair = parents[pair] = parents[parents[pair]];
    return pair;
  }
  for (const sentences of [survey.source, survey.target]) {
    const firstWith = new Map<number, number>();
    for (const pair of pairs) {
      const first = firstWith.get(sentences[pair]);
      if (first === undefined) firstWith.set(sentences[pair], pair);
      else parents[root(pair)] = root(first);
    }
  }
  return [...groupBy(pairs, root).values()];
}

/**
 * Draws held-out sets of the given sizes from `candidates`, keeping all translations of a sentence
 * together. A set comes back short if the corpus runs out.
 */
export function drawHeldOut(survey: Survey, candidates: readonly number[], sizes: readonly number[]): number[][] {
  const { ranks } = survey;
  const distinct = candidates
    .toSorted((a, b) => ranks[a] - ranks[b])
    .filter((pair, i, sorted) => i === 0 || ranks[pair] !== ranks[sorted[i - 1]]);
  // A group's lowest rank would favour large groups. The low bits of that rank do not.
  const order = (group: number[]): number => (ranks[group[0]] % 2 ** 24) + (group.length > LARGE_GROUP ? 2 ** 24 : 0);
  let groups = linkPairs(survey, distinct).sort((a, b) => order(a) - order(b));
  return sizes.map((size) => {
    let room = size;
    const drawn: number[][] = [];
    groups = groups.filter((group) => {
      if (group.length > room) return true;
      room -= group.length;
      drawn.push(group);
      return false;
    });
    if (room > 0) drawn.push(groups.shift()?.slice(0, room) ?? []);
    return drawn.flat();
  });
}
