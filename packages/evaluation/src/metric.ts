import type { TokenizerName } from "./tokenizers.ts";

/** One row of counts for each sentence. Rows add up, so any sample of sentences is cheap to score. */
export type SentenceCounts = readonly (readonly number[])[];

/** How to read a metric's counts. */
export interface Scale {
  label: string;
  lowerIsBetter?: boolean;
  /** The score of counts summed over sentences. */
  score(totals: ArrayLike<number>): number;
  /** The score of one sentence's counts, if that differs. */
  scoreSentence?(counts: ArrayLike<number>): number;
}

export interface Metric extends Scale {
  /** The counts of one output against its references. */
  count(hypothesis: string, references: readonly string[], settings: ScoringSettings): number[];
  /** The settings in sacreBLEU's notation, less the number of references and the version. */
  signature(settings: ScoringSettings): string;
}

export interface ScoringSettings {
  tokenize: TokenizerName;
}

export function sumCounts(counts: SentenceCounts): Float64Array {
  const totals = new Float64Array(counts[0]?.length ?? 0);
  for (const row of counts) for (let i = 0; i < totals.length; i++) totals[i] += row[i];
  return totals;
}
