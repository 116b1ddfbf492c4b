import { mean } from "@morphgrid/common";
import { type Metric, type SentenceCounts, sumCounts } from "../metric.ts";
import { sacrebleuWords } from "./pcg.ts";

const RESAMPLES = 1000;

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
  /** For each table of counts, its columns. Equal ones, such as those of the reference, are kept once. */
  readonly #columns: number[][];

  constructor(tables: readonly SentenceCounts[]) {
    const distinct: number[][] = [];
    this.#columns = tables.map((rows) =>
      rows[0].map((_, at) => {
        const known = distinct.findIndex((column) => rows.every((row, sentence) => row[at] === column[sentence]));
        return known >= 0 ? known : distinct.push(rows.map((row) => row[at])) - 1;
      }),
    );
    this.#totals = new Float64Array(distinct.length);
    this.#values = new Float64Array(distinct.length * tables[0].length);
    for (const [at, column] of distinct.entries())
      for (let sentence = 0; sentence < column.length; sentence++)
        this.#values[sentence * distinct.length + at] = column[sentence];
  }

  /** A table's totals in the latest resample. */
  totalsOf(table: number): number[] {
    return this.#columns[table].map((column) => this.#totals[column]);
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
      for (const s of systems.keys()) scores[t][s].push(metric.score(matrix.totalsOf(part++)));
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
