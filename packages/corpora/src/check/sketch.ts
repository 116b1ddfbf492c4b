import { fingerprint, IntList } from "@morphgrid/common";

export const STEMS = 1 << 16;
const MAX_STEMS = 32;
const STEM_LENGTH = 5;

/** A word's first letters stand in for its stem. The hash is the same in both languages, so names and numbers match. */
export function stemOf(lowercased: string): number {
  return fingerprint(lowercased.slice(0, STEM_LENGTH)) % STEMS;
}

/** What finding shifts needs of one side's sentences: about 50 bytes each, so that millions fit in memory. */
export class Sketches {
  readonly lengths = new IntList();
  /** Sentence i's distinct stems are `stems[starts[i]]` up to `stems[starts[i + 1]]`. */
  readonly starts = new IntList();
  stems = new Uint16Array(1024);
  /** How many sentences have each stem. */
  readonly frequencies = new Int32Array(STEMS);
  readonly #lastSeenIn = new Int32Array(STEMS);

  constructor() {
    this.starts.push(0);
  }

  get count(): number {
    return this.lengths.length;
  }

  add(length: number, stems: readonly number[]): void {
    const start = this.starts.get(this.count);
    this.lengths.push(length);
    if (start + MAX_STEMS > this.stems.length) {
      const larger = new Uint16Array(Math.ceil(1.5 * this.stems.length));
      larger.set(this.stems);
      this.stems = larger;
    }
    let end = start;
    for (const stem of stems) {
      if (this.#lastSeenIn[stem] === this.count) continue;
      this.#lastSeenIn[stem] = this.count;
      this.frequencies[stem]++;
      this.stems[end++] = stem;
      if (end - start === MAX_STEMS) break;
    }
    this.starts.push(end);
  }

  sizeOf(sentence: number): number {
    return this.starts.get(sentence + 1) - this.starts.get(sentence);
  }

  stemsOf(sentence: number): Uint16Array {
    return this.stems.subarray(this.starts.get(sentence), this.starts.get(sentence + 1));
  }
}
