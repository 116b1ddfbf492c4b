import { IntList, joinLines, type Random, readLineBatches, readLineChunks } from "@morphgrid/common";
import { showPieces } from "./marks.ts";
import type { Segmenter } from "./segmenter.ts";
import { type LineOptions, lineSegmenter, MAX_CACHED_WORDS, prepareLines } from "./text.ts";
import { ByteStrings, LF, NO_WORD, WordTable } from "./word-table.ts";

const UNTRIED = 0;

/**
 * Remembers each word's segmentation as bytes. Under dropout, a segmentation follows from which
 * merges were dropped, so each word has a binary tree of the cases that have come up.
 */
class ChunkSegmenter {
  readonly #table = new WordTable();
  readonly #outputs = new ByteStrings();
  /** The trees: an entry is UNTRIED, the complement of an output's number, or the place of two more entries. */
  readonly #entries = new IntList();
  readonly #roots = new IntList();
  /** The words that are new in the chunk in hand, and the id of the first. */
  #newWords: string[] = [];
  #firstNew = 0;
  /** Outputs that are not yet bytes. */
  #fresh: string[] = [];
  #outputCount = 0;
  /** The draws made so far for the word in hand. */
  readonly #draws: number[] = [];

  constructor(
    private readonly segmenter: Segmenter,
    private readonly random: Random,
  ) {}

  get isFull(): boolean {
    return (
      this.#table.size > MAX_CACHED_WORDS || this.#entries.length + this.#outputs.bytes.length > 256 * MAX_CACHED_WORDS
    );
  }

  async segment(chunk: Buffer): Promise<Buffer> {
    const { ids, ends } = this.#table.scan(chunk);
    this.#firstNew = this.#roots.length;
    this.#newWords = this.#table.texts(this.#firstNew);
    await this.segmenter.prepare?.(this.#newWords);
    while (this.#roots.length < this.#table.size) {
      this.#roots.push(this.#entries.length);
      this.#entries.push(UNTRIED);
    }
    this.#choose(ids);
    this.#storeFresh();
    return this.#write(ids, ends, chunk);
  }

  /** Replaces each word's id by that of an output. */
  #choose(ids: Int32Array): void {
    for (let i = 0; i < ids.length; i++) if (ids[i] !== NO_WORD) ids[i] = this.#outputOf(ids[i]);
  }

  #storeFresh(): void {
    const bytes = Buffer.from(joinLines(this.#fresh));
    for (let start = 0, end = 0; end < bytes.length; end++) {
      if (bytes[end] !== LF) continue;
      this.#outputs.add(bytes, start, end);
      start = end + 1;
    }
    this.#fresh = [];
  }

  #outputOf(word: number): number {
    const entries = this.#entries;
    const { dropout = 0 } = this.segmenter;
    let place = this.#roots.get(word);
    let drawn = 0;
    for (; entries.get(place) > 0; drawn++) {
      this.#draws[drawn] = this.random();
      place = entries.get(place) + (this.#draws[drawn] < dropout ? 1 : 0);
    }
    return entries.get(place) === UNTRIED ? this.#tryOut(word, place, drawn) : ~entries.get(place);
  }

  /** Segments a word whose first draws led to an untried entry, and grows its tree from there. */
  #tryOut(word: number, untried: number, drawn: number): number {
    const entries = this.#entries;
    const { dropout = 0, sample } = this.segmenter;
    let place = untried;
    let replayed = 0;
    const replayThenGrow = (): number => {
      if (replayed < drawn) return this.#draws[replayed++];
      const draw = this.random();
      entries.set(place, entries.length);
      place = entries.length + (draw < dropout ? 1 : 0);
      entries.push(UNTRIED);
      entries.push(UNTRIED);
      return draw;
    };
    const text = word >= this.#firstNew ? this.#newWords[word - this.#firstNew] : this.#table.texts(word, word + 1)[0];
    this.#fresh.push(showPieces(dropout > 0 && sample ? sample(text, replayThenGrow) : this.segmenter.split(text)));
    entries.set(place, ~this.#outputCount);
    return this.#outputCount++;
  }

  #write(ids: Int32Array, ends: Int32Array, chunk: Buffer): Buffer {
    const { bytes } = this.#outputs;
    const starts = this.#outputs.starts.view();
    let size = 0;
    for (let i = 0; i < ids.length; i++) size += ids[i] === NO_WORD ? 1 : starts[ids[i] + 1] - starts[ids[i]];
    const result = Buffer.allocUnsafe(size);
    for (let i = 0, at = 0; i < ids.length; i++) {
      const id = ids[i];
      if (id !== NO_WORD)
        for (let from = starts[id], end = starts[id + 1] - 1; from < end; from++) result[at++] = bytes[from];
      result[at++] = i + 1 < ids.length ? chunk[ends[i]] : LF;
    }
    return result;
  }
}

/** Segments a file as `lineSegmenter` would its lines, in flat memory and several times as fast. */
export async function* segmentFile(
  segmenter: Segmenter,
  path: string,
  options: LineOptions & { random: Random },
): AsyncGenerator<string | Buffer> {
  const { sample, dropout, prepare } = segmenter;
  // Other kinds of draw have no tree, and a word that was prepared for one chunk may not be for the next.
  if (options.tokenizer || (sample && (!dropout || prepare))) {
    const segmentLine = lineSegmenter(segmenter, options);
    for await (const lines of readLineBatches(path)) {
      await prepareLines(segmenter, lines, options.tokenizer);
      yield joinLines(lines.map(segmentLine));
    }
    return;
  }
  let chunks = new ChunkSegmenter(segmenter, options.random);
  for await (const chunk of readLineChunks(path)) {
    if (chunks.isFull) chunks = new ChunkSegmenter(segmenter, options.random);
    yield await chunks.segment(chunk);
  }
}
