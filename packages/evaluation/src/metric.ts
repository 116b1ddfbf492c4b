import type { TokenizerName } from "./tokenizers.ts";

/** One row of counts for each sentence. Rows add up, so any sample of sentences is cheap to score. */
export type SentenceCounts = readonly (readonly number[])[];

export interface Metric {
  label: string;
  /** The counts of one output against its references. */
  count(hypothesis: string, references: readonly string[], settings: ScoringSettings): number[];
  /** A score from 0 to 100, for counts summed over sentences. */
  score(totals: ArrayLike<number>): number;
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
