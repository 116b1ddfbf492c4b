import { Heap } from "../heap.ts";

const MIN_FREQUENCY = 2;
export const NO_PAIR = 0;

/** Python compares strings by code point; JavaScript's UTF-16 order differs above U+FFFF. */
function follows(a: string, b: string): boolean {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) > (b.codePointAt(i) ?? -1);
}

// A pair is an offset into one array, since a few hundred thousand objects would keep the collector busy.
const LEFT = 0;
const RIGHT = 1;
const COUNT = 2;
/** The count under which it stands in the heap. Counts only fall, so this is an upper bound. */
const QUEUED = 3;
/** Its range in the list of positions. Until it is queued, END is the number of its occurrences. */
const START = 4;
const END = 5;
/** Two fields: what it last turned into when its left symbol, or its right one, was merged with another. */
const GROWN = 6;
const FIELDS = 8;

/** The pairs of neighbouring symbols in a text: how frequent each is, where it occurs, and which is next to merge. */
export class Pairs {
  /** Each queued pair's occurrences, in rising order. Later merges may have broken some. */
  readonly positions: Int32Array;
  #positionsUsed = 0;
  #fields = new Float64Array(FIELDS << 12);
  #next = NO_PAIR + FIELDS;
  /** Pairs from this one on are not queued yet. */
  #firstFresh = this.#next;
  readonly #heap: Heap<number>;

  /** `texts` spells the symbols, for breaking ties. */
  constructor(texts: readonly string[], maxOccurrences: number) {
    this.positions = new Int32Array(maxOccurrences);
    this.#heap = new Heap((a, b) => {
      const fields = this.#fields;
      if (fields[a + QUEUED] !== fields[b + QUEUED]) return fields[a + QUEUED] > fields[b + QUEUED];
      const side = fields[a + LEFT] !== fields[b + LEFT] ? LEFT : RIGHT;
      return follows(texts[fields[a + side]], texts[fields[b + side]]);
    });
  }

  create(left: number, right: number): number {
    if (this.#next === this.#fields.length) {
      const larger = new Float64Array(4 * this.#next);
      larger.set(this.#fields);
      this.#fields = larger;
    }
    this.#fields[this.#next + LEFT] = left;
    this.#fields[this.#next + RIGHT] = right;
    this.#next += FIELDS;
    return this.#next - FIELDS;
  }

  /** Counts an occurrence of a pair that is not queued yet, in a word of this frequency. */
  count(pair: number, weight: number): void {
    this.#fields[pair + COUNT] += weight;
    this.#fields[pair + END]++;
  }

  /** Moves an occurrence to the pair that has `merged` on one side (0 is the left), and returns that pair. */
  grow(pair: number, side: 0 | 1, merged: number, weight: number): number {
    let grown = this.#fields[pair + GROWN + side] | 0;
    if (grown < this.#firstFresh) {
      grown =
        side === LEFT
          ? this.create(merged, this.#fields[pair + RIGHT])
          : this.create(this.#fields[pair + LEFT], merged);
      this.#fields[pair + GROWN + side] = grown;
    }
    this.#fields[pair + COUNT] -= weight;
    this.count(grown, weight);
    return grown;
  }

  /** Queues the new pairs that are frequent enough. All their occurrences are then to be listed. */
  queueFresh(): void {
    const fields = this.#fields;
    for (let pair = this.#firstFresh; pair < this.#next; pair += FIELDS) {
      const occurrences = fields[pair + END];
      if (!this.#queue(pair)) continue;
      fields[pair + START] = fields[pair + END] = this.#positionsUsed;
      this.#positionsUsed += occurrences;
    }
    this.#firstFresh = this.#next;
  }

  #queue(pair: number): boolean {
    if (this.#fields[pair + COUNT] < MIN_FREQUENCY) return false;
    this.#fields[pair + QUEUED] = this.#fields[pair + COUNT];
    this.#heap.push(pair);
    return true;
  }

  list(pair: number, position: number): void {
    if (this.#fields[pair + QUEUED] > 0) this.positions[this.#fields[pair + END]++] = position;
  }

  /** The most frequent pair. Ties go to the greatest, as in subword-nmt. */
  takeBest(): { pair: number; left: number; right: number; start: number; end: number } | undefined {
    const fields = this.#fields;
    for (let pair = this.#heap.pop(); pair !== undefined; pair = this.#heap.pop()) {
      if (fields[pair + QUEUED] !== fields[pair + COUNT]) this.#queue(pair);
      else
        return {
          pair,
          left: fields[pair + LEFT],
          right: fields[pair + RIGHT],
          start: fields[pair + START] | 0,
          end: fields[pair + END] | 0,
        };
    }
    return undefined;
  }
}
