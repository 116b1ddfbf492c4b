import { readAligned } from "./aligned.ts";
import { DATASETS } from "./datasets.ts";
import { filesOf, type Languages, type PairInput } from "./settings.ts";
import { readTsv } from "./tsv.ts";

export interface Pair {
  /** Where the pair stands in its file, counted from 1. */
  line: number;
  source: string;
  target: string;
  /** Further references, which only dev and test sets have. */
  alternatives?: string[];
}

/** The pairs of a corpus in any supported form, many at a time. */
export function readPairs(input: PairInput, languages: Languages): AsyncGenerator<Pair[]> {
  if (typeof input === "string") return readTsv(input, languages);
  if ("file" in input) return readTsv(input.file, languages, input.columns);
  if ("dataset" in input) return DATASETS[input.dataset].read(languages);
  return readAligned(filesOf(input));
}

export function describeInput(input: PairInput): string {
  return typeof input === "object" && "dataset" in input ? input.dataset : filesOf(input).join(" and ");
}
