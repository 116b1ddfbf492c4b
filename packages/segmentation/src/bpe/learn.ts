import { IntList, PairTable, Symbols } from "@morphgrid/common";
import { Heap } from "../heap.ts";
import type { WordCounts } from "../segmenter.ts";
import { END_OF_WORD, type Merge } from "./symbols.ts";

const NONE = -1;
const MIN_FREQUENCY = 2;

interface SymbolPair {
  left: number;
  right: number;
  count: number;
  /** The count under which the pair stands in the heap. Counts only fall, so it is an upper bound. */
  queued: number;
  /** Where the pair was formed, in rising order. Later merges may have broken some of these. */
  positions: number[];
}

/** Python compares strings by code point; JavaScript's UTF-16 order differs above U+FFFF. */
function follows(a: string, b: string): boolean {
  let i = 0;
  while (i < a.length && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  return (a.codePointAt(i) ?? -1) > (b.codePointAt(i) ?? -1);
}

/** All word types as linked lists of symbols, so that a merge touches only its own occurrences. */
function linkWords(counts: WordCounts, symbols: Symbols): Record<"symbol" | "weight" | "before" | "after", Int32Array> {
  const [symbol, weight, before, after] = [new IntList(), new IntList(), new IntList(), new IntList()];
  for (const [word, count] of counts) {
    const characters = [...word];
    for (const [i, character] of characters.entries()) {
      const last = i === characters.length - 1;
      before.push(i === 0 ? NONE : symbol.length - 1);
      after.push(last ? NONE : symbol.length + 1);
      weight.push(count);
      symbol.push(symbols.id(last ? character + END_OF_WORD : character));
    }
  }
  return { symbol: symbol.view(), weight: weight.view(), before: before.view(), after: after.view() };
}

/** Merges the most frequent pair up to `limit` times. Ties go to the greatest pair, as in subword-nmt. */
export function learnMerges(counts: WordCounts, limit: number): Merge[] {
  const symbols = new Symbols();
  const { texts } = symbols;
  const { symbol, weight, before, after } = linkWords(counts, symbols);
  const pairs: SymbolPair[] = [];
  const table = new PairTable();
  const heap = new Heap<SymbolPair>((a, b) => {
    if (a.queued !== b.queued) return a.queued > b.queued;
    return a.left !== b.left ? follows(texts[a.left], texts[b.left]) : follows(texts[a.right], texts[b.right]);
  });

  function form(position: number): void {
    const left = symbol[position];
    const right = symbol[after[position]];
    let id = table.get(left, right);
    if (id === NONE) {
      id = pairs.push({ left, right, count: 0, queued: 0, positions: [] }) - 1;
      table.add(left, right, id);
    }
    pairs[id].count += weight[position];
    pairs[id].positions.push(position);
  }

  function dissolve(position: number): void {
    pairs[table.get(symbol[position], symbol[after[position]])].count -= weight[position];
  }

  function enqueue(pair: SymbolPair): void {
    pair.queued = pair.count;
    if (pair.count >= MIN_FREQUENCY) heap.push(pair);
  }

  function merge({ left, right, positions }: SymbolPair): void {
    const merged = symbols.id(texts[left] + texts[right]);
    for (const position of positions) {
      const second = after[position];
      if (symbol[position] !== left || second === NONE || symbol[second] !== right) continue;
      const previous = before[position];
      const next = after[second];
      if (previous !== NONE) dissolve(previous);
      if (next !== NONE) dissolve(second);
      symbol[position] = merged;
      symbol[second] = NONE;
      after[position] = next;
      if (previous !== NONE) form(previous);
      if (next !== NONE) {
        before[next] = position;
        form(position);
      }
    }
  }

  for (let position = 0; position < symbol.length; position++) if (after[position] !== NONE) form(position);
  const merges: Merge[] = [];
  let enqueued = 0;
  while (merges.length < limit) {
    while (enqueued < pairs.length) enqueue(pairs[enqueued++]);
    const best = heap.pop();
    if (!best) break;
    if (best.queued !== best.count) {
      enqueue(best);
      continue;
    }
    merges.push([texts[best.left], texts[best.right]]);
    merge(best);
    best.positions = [];
  }
  return merges;
}
