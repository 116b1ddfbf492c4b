import { mean, sum } from "@morphgrid/common";
import { type Metric, type SentenceCounts, sumCounts } from "./metric.ts";

const RESAMPLES = 1000;

/**
 * The 32-bit words of NumPy's `default_rng(12345)`, which is PCG64 from this state. sacreBLEU
 * resamples with it, so with the same words we get the same p-values.
 */
function sacrebleuWords(): () => number {
  let state = 33261208707367790463622745601869196757n;
  let spare: number | undefined;
  const bytes = new DataView(new ArrayBuffer(16));
  return () => {
    if (spare !== undefined) {
      const word = spare;
      spare = undefined;
      return word;
    }
    state = BigInt.asUintN(128, state * 0x2360ed051fc65da44385df649fccf645n + 268209174141567072605526753992732310247n);
    bytes.setBigUint64(0, state >> 64n);
    bytes.setBigUint64(8, state);
    // The output is the two halves' XOR, rotated right by the state's top six bits.
    const rotation = bytes.getUint32(0) >>> 26;
    const upper = bytes.getUint32(0) ^ bytes.getUint32(8);
    const lower = bytes.getUint32(4) ^ bytes.getUint32(12);
    const [high, low] = rotation < 32 ? [upper, lower] : [lower, upper];
    const shift = rotation % 32;
    spare = (shift ? (high >>> shift) | (low << (32 - shift)) : high) >>> 0;
    return (shift ? (low >>> shift) | (high << (32 - shift)) : low) >>> 0;
  };
}

/** For each resample in turn, how often it draws each sentence. The array is reused. */
function* resamples(sentences: number): Generator<Int32Array> {
  const nextWord = sacrebleuWords();
  const rejected = 2 ** 32 % sentences;
  const draws = new Int32Array(sentences);
  for (let sample = 0; sample < RESAMPLES; sample++) {
    draws.fill(0);
    for (let drawn = 0; drawn < sentences; ) {
      // Lemire's method, as in NumPy.
      const word = nextWord();
      if (Math.imul(word, sentences) >>> 0 < rejected) continue;
      draws[Math.floor((word * sentences) / 2 ** 32)]++;
      drawn++;
    }
    yield draws;
  }
}

/** The counts of many systems and metrics side by side, so that one pass over the sentences resamples them all. */
class CountMatrix {
  readonly #values: Float64Array;
  readonly #totals: Float64Array;
  /** The part of the totals that belongs to each table of counts. */
  readonly parts: Float64Array[];

  constructor(tables: readonly SentenceCounts[]) {
    const width = sum(tables.map((rows) => rows[0].length));
    this.#totals = new Float64Array(width);
    this.#values = new Float64Array(width * tables[0].length);
    let column = 0;
    this.parts = tables.map((rows) => {
      for (const [sentence, row] of rows.entries()) this.#values.set(row, sentence * width + column);
      column += rows[0].length;
      return this.#totals.subarray(column - rows[0].length, column);
    });
  }

  /** Sums four sentences at a time, which halves the traffic to the totals. */
  resample(draws: Int32Array): void {
    const [values, totals] = [this.#values, this.#totals.fill(0)];
    const width = totals.length;
    const drawn: number[] = [];
    for (let sentence = 0; sentence < draws.length; sentence++)
      if (draws[sentence] > 0) drawn.push(sentence * width, draws[sentence]);
    while (drawn.length % 8 > 0) drawn.push(0);
    for (let n = 0; n < drawn.length; n += 8) {
      const [a, timesA, b, timesB, c, timesC, d, timesD] = drawn.slice(n, n + 8);
      for (let i = 0; i < width; i++)
        totals[i] += timesA * values[a + i] + timesB * values[b + i] + timesC * values[c + i] + timesD * values[d + i];
    }
  }
}

/**
 * sacreBLEU's paired bootstrap. For each metric, the p-value of every system against the first.
 * It sees only test-set sampling: to compare training strategies use `compareSystems`.
 */
export function pairedBootstrap(tests: readonly { metric: Metric; systems: readonly SentenceCounts[] }[]): number[][] {
  const scores = tests.map(({ systems }) => systems.map((): number[] => []));
  const matrix = new CountMatrix(tests.flatMap(({ systems }) => systems));
  for (const draws of resamples(tests[0].systems[0].length)) {
    matrix.resample(draws);
    let part = 0;
    for (const [t, { metric, systems }] of tests.entries()) {
      for (const s of systems.keys()) scores[t][s].push(metric.score(matrix.parts[part++]));
    }
  }
  return tests.map(({ metric, systems }, t) =>
    systems.map((counts, s) => {
      const observed = Math.abs(metric.score(sumCounts(counts)) - metric.score(sumCounts(systems[0])));
      // sacreBLEU's strict comparison would call identical systems significantly different.
      if (observed === 0) return 1;
      const gaps = scores[t][s].map((score, i) => Math.abs(score - scores[t][0][i]));
      const centre = mean(gaps);
      return (gaps.filter((gap) => gap - centre > observed).length + 1) / (RESAMPLES + 1);
    }),
  );
}
