import { fingerprint } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import type { Languages } from "../languages.ts";
import { SIDES, type Side } from "../settings.ts";
import { normalize } from "../text/words.ts";

/** Finds the sentences of further test sets that training text has too. Training is never changed for their sake. */
export class SeenSentences {
  /** For each side, the fingerprints of the sets' sentences, and whether training has them. */
  readonly #seen: Record<Side, Map<number, boolean>> = { source: new Map(), target: new Map() };

  constructor(
    private readonly languages: Languages,
    pairs: readonly Pair[],
  ) {
    for (const pair of pairs)
      for (const side of SIDES) for (const key of this.#keys(pair, side)) this.#seen[side].set(key, false);
  }

  #keys(pair: Pair, side: Side): number[] {
    const texts = side === "source" ? [pair.source] : [pair.target, ...(pair.alternatives ?? [])];
    return texts.map((text) => fingerprint(normalize(text, this.languages[side])));
  }

  /** Takes the fingerprint of a normalised training sentence. */
  note(side: Side, key: number): void {
    if (this.#seen[side].has(key)) this.#seen[side].set(key, true);
  }

  /** The positions, from 0, of the pairs that have been seen on either side. */
  among(pairs: readonly Pair[]): number[] {
    const isSeen = (pair: Pair): boolean =>
      SIDES.some((side) => this.#keys(pair, side).some((key) => this.#seen[side].get(key)));
    return pairs.flatMap((pair, i) => (isSeen(pair) ? i : []));
  }
}
