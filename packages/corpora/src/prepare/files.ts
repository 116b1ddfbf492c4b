import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, joinLines } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import type { Side } from "../settings.ts";
import { canonical } from "../text/spelling.ts";
import { type Tokenizer, tokenizerFor } from "../text/words.ts";

/**
 * A prepared corpus is a folder of line-aligned files, such as `train.source`, `test.target` and `test.documents`, in their canonical
 * spelling. Scores go by `test.reference`, `test.reference2` and so on, which are as the user has them.
 */
export function corpusFile(
  folder: string,
  part: string,
  side: Side | "documents" | "reference",
  reference = 1,
): string {
  return join(folder, `${part}.${side}${reference > 1 ? reference : ""}`);
}

/** It has this file too if its languages have further letters. */
export const LETTERS_FILE = "letters.txt";

export function lettersIn(folder: string): string {
  return ifPresent(() => readFileSync(join(folder, LETTERS_FILE), "utf8")) ?? "";
}

export function tokenizerIn(folder: string): Tokenizer {
  return tokenizerFor(lettersIn(folder));
}

/** Returns the number of references written. A sentence that has fewer repeats its first, which changes no score. */
export function appendPairs(folder: string, part: string, pairs: readonly Pair[], reverse: boolean): number {
  const append = (path: string, textOf: (pair: Pair) => string): void =>
    appendFileSync(path, joinLines(pairs.map(textOf)));
  const [from, into] = reverse ? (["target", "source"] as const) : (["source", "target"] as const);
  append(corpusFile(folder, part, "source"), (pair) => canonical(pair[from]));
  append(corpusFile(folder, part, "target"), (pair) => canonical(pair[into]));
  if (part === "train") return 1;
  const extra = reverse ? 0 : pairs.reduce((most, pair) => Math.max(most, pair.alternatives?.length ?? 0), 0);
  for (let i = 0; i <= extra; i++)
    append(corpusFile(folder, part, "reference", i + 1), (pair) => pair.alternatives?.[i - 1] ?? pair[into]);
  if (pairs.some(({ document }) => document))
    append(corpusFile(folder, part, "documents"), (pair) => pair.document ?? "");
  return extra + 1;
}
