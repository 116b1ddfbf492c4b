import { IntList, PairTable, Symbols } from "@morphgrid/common";
import { Heap } from "../heap.ts";
import type { WordCounts } from "../segmenter.ts";
import { END_OF_WORD, type Merge } from "./symbols.ts";

const NONE = -1;
const MIN_FREQUENCY = 2;

// All word types are linked lists in one array, so that a merge touches only its own occurrences.
// A symbol's fields lie side by side, since the time goes into fetching them from memory.
const SYMBOL = 0;
/** The id of the pair that it forms with the next symbol. */
const PAIR = 1;
const BEFORE = 2;
const AFTER = 3;
const WEIGHT = 4;
const FIELDS = 5;
/** Occurrences are fetched this many at a time, with the cache lines on either side. */
const BLOCK = 64;
const REACH = 14;

/** A pair that is frequent enough to be merged. */
interface Candidate {
  id: number;
  left: number;
  right: number;
  /** The count under which it stands in the heap. Counts only fall, so this is an upper bound. */
  queued: number;
  /** Its range in the list of positions. Later merges may have broken some of those occurrences. */
  start: number;
  end: number;
}

/** Python compares strings by code point; JavaScript's UTF-16 order differs above U+FFFF. */
function follows(a: string, b: string): boolean {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) > (b.codePointAt(i) ?? -1);
}

class Learner {
  readonly symbols = new Symbols();
  readonly #nodes: Int32Array;
  readonly #counts: number[] = [];
  readonly #heap: Heap<Candidate>;
  /** The occurrences of each candidate, in rising order. All of a pair's are formed by one merge. */
  readonly #positions: Int32Array;
  #positionsUsed = 0;
  // The pairs formed since the last were queued: their ids by their symbols, the pairs, with their
  // numbers of occurrences in `end`, and each occurrence as a pair's index and a position.
  readonly #freshIds = new PairTable();
  #fresh: Candidate[] = [];
  readonly #formed = new IntList();
  /** Stored only so that the compiler keeps the loads behind it. */
  prefetched = 0;

  constructor(counts: WordCounts) {
    const { texts } = this.symbols;
    this.#heap = new Heap((a, b) => {
      if (a.queued !== b.queued) return a.queued > b.queued;
      return a.left !== b.left ? follows(texts[a.left], texts[b.left]) : follows(texts[a.right], texts[b.right]);
    });
    let size = 0;
    for (const word of counts.keys()) size += word.length;
    this.#nodes = new Int32Array(FIELDS * size + REACH);
    // Each merge of two symbols forms at most two pairs.
    this.#positions = new Int32Array(3 * size);
    const characters = new PairTable();
    let position = 0;
    counts.forEach((count, word) => {
      position = this.#link(word, count, position, characters);
    });
    this.#queueFresh();
  }

  /** Writes a word's characters from `first` on, and returns the position after them. */
  #link(word: string, count: number, first: number, characters: PairTable): number {
    const nodes = this.#nodes;
    let position = first;
    for (let at = 0; at < word.length; position += FIELDS) {
      const code = word.codePointAt(at) as number;
      at += code > 0xffff ? 2 : 1;
      const last = at === word.length ? 1 : 0;
      let symbol = characters.get(code, last);
      if (symbol === NONE) {
        symbol = this.symbols.id(String.fromCodePoint(code) + (last ? END_OF_WORD : ""));
        characters.add(code, last, symbol);
      }
      nodes[position + SYMBOL] = symbol;
      nodes[position + PAIR] = NONE;
      nodes[position + BEFORE] = position === first ? NONE : position - FIELDS;
      nodes[position + AFTER] = last ? NONE : position + FIELDS;
      nodes[position + WEIGHT] = count;
      if (position > first) this.#form(position - FIELDS, position);
    }
    return position;
  }

  #form(position: number, next: number): void {
    const nodes = this.#nodes;
    const left = nodes[position + SYMBOL];
    const right = nodes[next + SYMBOL];
    let index = this.#freshIds.get(left, right);
    if (index === NONE) {
      index = this.#fresh.push({ id: this.#counts.push(0) - 1, left, right, queued: 0, start: 0, end: 0 }) - 1;
      this.#freshIds.add(left, right, index);
    }
    const pair = this.#fresh[index];
    pair.end++;
    this.#counts[pair.id] += nodes[position + WEIGHT];
    nodes[position + PAIR] = pair.id;
    this.#formed.push(index);
    this.#formed.push(position);
  }

  /** Queues the new pairs that are frequent enough, and sorts their occurrences into the list of positions. */
  #queueFresh(): void {
    for (const pair of this.#fresh) {
      pair.queued = this.#counts[pair.id];
      if (pair.queued < MIN_FREQUENCY) continue;
      pair.start = this.#positionsUsed;
      this.#positionsUsed += pair.end;
      pair.end = pair.start;
      this.#heap.push(pair);
    }
    const formed = this.#formed;
    for (let i = 0; i < formed.length; i += 2) {
      const pair = this.#fresh[formed.get(i)];
      if (pair.queued >= MIN_FREQUENCY) this.#positions[pair.end++] = formed.get(i + 1);
    }
    this.#fresh = [];
    this.#freshIds.clear();
    formed.length = 0;
  }

  /** Loads that depend on nothing are fetched from memory together. Merging would wait for each in turn. */
  #prefetch(start: number, end: number): void {
    let fetched = 0;
    for (let i = start; i < end; i++) {
      const position = this.#positions[i];
      fetched |= this.#nodes[Math.max(0, position - REACH)] | this.#nodes[position] | this.#nodes[position + REACH];
    }
    this.prefetched = fetched;
  }

  takeBest(): Candidate | undefined {
    for (let best = this.#heap.pop(); best; best = this.#heap.pop()) {
      if (best.queued === this.#counts[best.id]) return best;
      best.queued = this.#counts[best.id];
      if (best.queued >= MIN_FREQUENCY) this.#heap.push(best);
    }
    return undefined;
  }

  merge({ id, left, right, start, end }: Candidate): void {
    const nodes = this.#nodes;
    const merged = this.symbols.id(this.symbols.texts[left] + this.symbols.texts[right]);
    for (let i = start; i < end; i++) {
      if ((i - start) % BLOCK === 0) this.#prefetch(i, Math.min(end, i + BLOCK));
      const position = this.#positions[i];
      if (nodes[position + PAIR] !== id) continue;
      const previous = nodes[position + BEFORE];
      const second = nodes[position + AFTER];
      const next = nodes[second + AFTER];
      nodes[position + SYMBOL] = merged;
      nodes[position + AFTER] = next;
      nodes[position + PAIR] = NONE;
      if (previous !== NONE) {
        this.#counts[nodes[previous + PAIR]] -= nodes[position + WEIGHT];
        this.#form(previous, position);
      }
      if (next !== NONE) {
        this.#counts[nodes[second + PAIR]] -= nodes[position + WEIGHT];
        nodes[second + PAIR] = NONE;
        nodes[next + BEFORE] = position;
        this.#form(position, next);
      }
    }
    this.#queueFresh();
  }
}

/** Merges the most frequent pair up to `limit` times. Ties go to the greatest pair, as in subword-nmt. */
export function learnMerges(counts: WordCounts, limit: number): Merge[] {
  const learner = new Learner(counts);
  const merges: Merge[] = [];
  for (let best = learner.takeBest(); best && merges.length < limit; best = learner.takeBest()) {
    merges.push([learner.symbols.texts[best.left], learner.symbols.texts[best.right]]);
    learner.merge(best);
  }
  return merges;
}
