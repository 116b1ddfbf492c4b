import type { Link } from "@morphgrid/corpora";

/** Ends are not included. `links` count from the two starts. */
export interface PhrasePair {
  source: [from: number, to: number];
  target: [from: number, to: number];
  links: Link[];
}

/** Every pair of spans that has a link inside and none leading out, with unaligned words at its edges or without. */
export function* extractPhrases(
  [sourceLength, targetLength]: readonly number[],
  links: readonly Link[],
  longest: number,
): Generator<PhrasePair> {
  const aligned = new Set(links.map(([, target]) => target));
  for (let from = 0; from < sourceLength; from++) {
    for (let to = from + 1; to <= Math.min(sourceLength, from + longest); to++) {
      const inside = links.filter(([source]) => source >= from && source < to);
      if (inside.length === 0) continue;
      const targets = inside.map(([, target]) => target);
      const [first, last] = [Math.min(...targets), Math.max(...targets)];
      if (links.filter(([, target]) => target >= first && target <= last).length > inside.length) continue;
      for (let start = first; start >= 0 && (start === first || !aligned.has(start)); start--) {
        for (
          let end = last;
          end < Math.min(targetLength, start + longest) && (end === last || !aligned.has(end));
          end++
        )
          yield { source: [from, to], target: [start, end + 1], links: inside.map(([s, t]) => [s - from, t - start]) };
      }
    }
  }
}
