import type { Cues } from "./cues.ts";
import { type Sketches, STEMS } from "./sketch.ts";

/** How far away a line's translation is looked for. */
export const REACH = 10;
export const OFFSETS = 2 * REACH + 1;

/** Lines on either side over which the ratio of lengths is averaged, since a corpus may mix genres. */
const RATIO_WINDOW = 200;
/** In units of `spreadAt`. Real corpora have about 1; the cap keeps a shuffled one from passing for a loose one. */
const MAX_SPREAD = 1.5;
/** Cues are not independent of each other. */
const CUE_WEIGHT = 0.6;

/** A side with no more words is a dictionary's headword, whose gloss may have any length. */
const MAX_HEADWORD_STEMS = 2;

/** Short sentences vary more in length ratio, as in Gale and Church's model. */
function spreadAt(length: number): number {
  return Math.sqrt(1 / (length + 10) + 0.004);
}

/** Weighs each nearby source line as the origin of a target line, by length and by cue words. */
export class Evidence {
  readonly #logSource: Float32Array;
  /** Each target line's log length, less the local log ratio: the log length that its source should have. */
  readonly #expected: Float32Array;
  readonly #precision: Float32Array;
  readonly #inTarget = new Int32Array(STEMS).fill(-1);
  #spread = MAX_SPREAD;

  constructor(
    private readonly source: Sketches,
    private readonly target: Sketches,
  ) {
    const { count } = target;
    const logLengths = (side: Sketches): Float32Array =>
      new Float32Array(side.lengths.view()).map((length) => Math.log(length + 2));
    this.#logSource = logLengths(source);
    const logTarget = logLengths(target);
    const isSentence = (i: number): boolean => Math.min(source.sizeOf(i), target.sizeOf(i)) > MAX_HEADWORD_STEMS;
    const [sums, sentences] = [new Float64Array(count + 1), new Int32Array(count + 1)];
    for (let i = 0; i < count; i++) {
      sums[i + 1] = sums[i] + (isSentence(i) ? logTarget[i] - this.#logSource[i] : 0);
      sentences[i + 1] = sentences[i] + Number(isSentence(i));
    }
    this.#expected = logTarget.map((value, i) => {
      const [from, to] = [Math.max(0, i - RATIO_WINDOW), Math.min(count, i + RATIO_WINDOW)];
      return value - (sums[to] - sums[from]) / (sentences[to] - sentences[from] || 1);
    });
    this.#precision = this.#expected.map((value, i) =>
      isSentence(i) ? 1 / spreadAt(Math.exp(Math.min(value, logTarget[i]))) : 0,
    );
  }

  /** Fits the spread of lengths to pairs that are believed to belong together. */
  calibrate(partners: Int32Array): void {
    const errors = this.#expected
      .map((value, i) =>
        partners[i] < 0 || this.#precision[i] === 0
          ? -1
          : Math.abs(value - this.#logSource[partners[i]]) * this.#precision[i],
      )
      .filter((error) => error >= 0)
      .sort();
    if (errors.length >= 50) this.#spread = Math.min(MAX_SPREAD, Math.max(0.5, 1.5 * errors[errors.length >> 1]));
  }

  /**
   * Fills `odds[REACH + k]` with how well source line `line + k` explains target line `line`, as a
   * multiple of the average neighbour. So a corpus sorted by length or topic misleads nothing.
   */
  weigh(line: number, { predicted, present, absent }: Cues, odds: Float64Array): void {
    const { stems } = this.source;
    const starts = this.source.starts.view();
    const inTarget = this.#inTarget;
    for (const stem of this.target.stemsOf(line)) inTarget[stem] = line;
    const first = Math.max(0, line - REACH);
    const last = Math.min(this.source.count - 1, line + REACH);
    const precision = this.#precision[line] / this.#spread;
    odds.fill(0);
    let total = 0;
    for (let other = first; other <= last; other++) {
      let cues = 0;
      for (let at = starts[other]; at < starts[other + 1]; at++) {
        const stem = stems[at];
        if (predicted[stem] >= 0) cues += inTarget[predicted[stem]] === line ? present[stem] : absent[stem];
      }
      // Student's t with 5 degrees of freedom: free translations make for heavy tails.
      const tail = 1 + ((this.#expected[line] - this.#logSource[other]) * precision) ** 2 / 5;
      odds[REACH + other - line] = Math.exp(CUE_WEIGHT * cues) / (tail * tail * tail);
      total += odds[REACH + other - line];
    }
    const scale = (last - first + 1) / total;
    for (let k = 0; k < OFFSETS; k++) odds[k] *= scale;
  }
}
