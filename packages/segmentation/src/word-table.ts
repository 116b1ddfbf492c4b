import { IntList } from "@morphgrid/common";

export const NO_WORD = -1;
export const LF = 0x0a;
const SPACE = 0x20;
const BLOCK = 256;

/** Returns the number of words, empty ones included. */
function hashWords(chunk: Uint8Array, hashes: Int32Array, ends: Int32Array): number {
  let count = 0;
  let hash = 0;
  for (let at = 0; at < chunk.length; at++) {
    const byte = chunk[at];
    if (byte !== SPACE && byte !== LF) {
      hash = Math.imul(hash ^ byte ^ (hash >>> 15), 0x9e3779b1);
      continue;
    }
    hashes[count] = hash;
    ends[count++] = at;
    hash = 0;
  }
  hashes[count] = hash;
  ends[count] = chunk.length;
  return count + 1;
}

/** Byte strings, stored end to end with an LF after each. */
export class ByteStrings {
  bytes = Buffer.allocUnsafe(1 << 16);
  /** Where each starts, and where the next will. */
  readonly starts = new IntList();

  constructor() {
    this.starts.push(0);
  }

  add(source: Uint8Array, start: number, end: number): void {
    let at = this.starts.get(this.starts.length - 1);
    if (at + end - start >= this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (at + end - start));
    const { bytes } = this;
    for (let i = start; i < end; i++) bytes[at++] = source[i];
    bytes[at++] = LF;
    this.starts.push(at);
  }
}

/** Numbers the words of UTF-8 text in order of first appearance, without making a string for each occurrence. */
export class WordTable {
  readonly #words = new ByteStrings();
  /** Three numbers a slot: the word's hash, where its bytes start, and its id plus one. */
  #slots = new Int32Array(3 << 16);
  #bits = 16;
  #ids = new Int32Array(0);
  #ends = this.#ids;
  /** Stored only so that the compiler keeps the loads behind it. */
  prefetched = 0;

  get size(): number {
    return this.#words.starts.length - 1;
  }

  /** The words with ids in a range. */
  texts(from: number, to = this.size): string[] {
    const { bytes, starts } = this.#words;
    return from === to ? [] : bytes.toString("utf8", starts.get(from), starts.get(to) - 1).split("\n");
  }

  /** What stands before each space or line end: a word's id or NO_WORD, and where it ends. Valid until the next scan. */
  scan(chunk: Uint8Array): { ids: Int32Array; ends: Int32Array } {
    if (this.#ids.length <= chunk.length)
      [this.#ids, this.#ends] = [0, 1].map(() => new Int32Array(2 * chunk.length + 1));
    const count = hashWords(chunk, this.#ids, this.#ends);
    for (let first = 0; first < count; first += BLOCK) this.#resolve(chunk, first, Math.min(count, first + BLOCK));
    return { ids: this.#ids.subarray(0, count), ends: this.#ends.subarray(0, count) };
  }

  /** Replaces hashes by ids. */
  #resolve(chunk: Uint8Array, first: number, last: number): void {
    const ids = this.#ids;
    const ends = this.#ends;
    // Loads that depend on nothing are fetched from memory together. The look-ups would wait for each in turn.
    let fetched = 0;
    for (let i = first; i < last; i++)
      fetched |= this.#words.bytes[this.#slots[3 * (ids[i] >>> (32 - this.#bits)) + 1]];
    this.prefetched = fetched;
    for (let i = first; i < last; i++) {
      const start = i === 0 ? 0 : ends[i - 1] + 1;
      ids[i] = start === ends[i] ? NO_WORD : this.#idOf(chunk, start, ends[i], ids[i]);
    }
  }

  #idOf(chunk: Uint8Array, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const { bytes, starts } = this.#words;
    let slot = 3 * (hash >>> (32 - this.#bits));
    for (; slots[slot + 2] !== 0; slot = slot + 3 === slots.length ? 0 : slot + 3) {
      if (slots[slot] !== hash) continue;
      let own = slots[slot + 1];
      let at = start;
      for (; at < end && bytes[own] === chunk[at]; at++) own++;
      if (at === end && bytes[own] === LF) return slots[slot + 2] - 1;
    }
    const id = this.size;
    slots[slot] = hash;
    slots[slot + 1] = starts.get(id);
    slots[slot + 2] = id + 1;
    this.#words.add(chunk, start, end);
    if (id > 1 << (this.#bits - 1)) this.#grow();
    return id;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(3 << ++this.#bits);
    for (let from = 0; from < old.length; from += 3) {
      if (old[from + 2] === 0) continue;
      let slot = 3 * (old[from] >>> (32 - this.#bits));
      while (slots[slot + 2] !== 0) slot = slot + 3 === slots.length ? 0 : slot + 3;
      for (let field = 0; field < 3; field++) slots[slot + field] = old[from + field];
    }
    this.#slots = slots;
  }
}
