import { detach, InputError, IntList, isBlank, readLineBatches, readLineChunks } from "@morphgrid/common";
import type { SentencePair, TrainingText } from "./segmenter.ts";
import { type Tokenizer, wordsOf } from "./text.ts";
import { NO_WORD, WordTable } from "./word-table.ts";

function tallyIds(ids: Int32Array, tallies: IntList): void {
  for (let i = 0; i < ids.length; i++) {
    if (ids[i] === tallies.length) tallies.push(1);
    else if (ids[i] !== NO_WORD) tallies.set(ids[i], tallies.get(ids[i]) + 1);
  }
}

export async function countSpacedWords(paths: readonly string[], maxLineBytes?: number): Promise<Map<string, number>> {
  const table = new WordTable();
  const tallies = new IntList();
  for (const path of paths)
    for await (const chunk of readLineChunks(path, maxLineBytes)) tallyIds(table.scan(chunk).ids, tallies);
  const counts = new Map<string, number>();
  for (const word of table.texts(0)) counts.set(word, tallies.get(counts.size));
  return counts;
}

export async function countFileWords(paths: readonly string[], tokenizer?: Tokenizer): Promise<Map<string, number>> {
  if (!tokenizer) return countSpacedWords(paths);
  const counts = new Map<string, number>();
  for (const path of paths) {
    for await (const lines of readLineBatches(path)) {
      for (const word of lines.flatMap((line) => tokenizer(line).words)) {
        const count = counts.get(word);
        counts.set(count === undefined ? detach(word) : word, (count ?? 0) + 1);
      }
    }
  }
  return counts;
}

/** The text of some files. Methods that want its sentences read them again. */
export async function readTrainingText(paths: readonly string[], tokenizer?: Tokenizer): Promise<TrainingText> {
  return {
    counts: await countFileWords(paths, tokenizer),
    async *sentences() {
      for (const path of paths)
        for await (const lines of readLineBatches(path)) yield lines.map((line) => wordsOf(line, tokenizer));
    },
  };
}

/** Splits sentences and their translations, which come as the source. */
export async function* splitPairs(
  batches: AsyncIterable<{ source: string; target: string }[]>,
  tokenizer?: Tokenizer,
): AsyncGenerator<SentencePair[]> {
  for await (const pairs of batches)
    yield pairs.map(({ source, target }) => [wordsOf(source, tokenizer), wordsOf(target, tokenizer)]);
}

const COUNT_LINES = {
  /** Morfessor's word lists, and `uniq -c`. The count may be left out. */
  first: { pattern: /^ *(?:(?<count>\d+)[ \t]+)?(?<text>[^ \t]+)[ \t]*$/s, example: "12 evler" },
  /** subword-nmt's vocabularies. */
  last: { pattern: /^ *(?<text>[^ ]+)[ \t]+(?<count>\d+)[ \t]*$/s, example: "ev@@ 12" },
};

/** Reads lists with a text and its count on each line. */
export async function readCounts(
  paths: readonly string[],
  countIs: keyof typeof COUNT_LINES,
): Promise<Map<string, number>> {
  const { pattern, example } = COUNT_LINES[countIs];
  const counts = new Map<string, number>();
  for (const path of paths) {
    let number = 0;
    for await (const lines of readLineBatches(path)) {
      for (const line of lines) {
        number++;
        if (isBlank(line) || (countIs === "first" && line.startsWith("#"))) continue;
        const { text, count = "1" } = pattern.exec(line)?.groups ?? {};
        const total = (counts.get(text) ?? 0) + Number(count);
        if (text === undefined || total >= 2 ** 31)
          throw new InputError(`${path}:${number}: expected a line such as "${example}".`);
        if (total > 0) counts.set(detach(text), total);
      }
    }
  }
  return counts;
}
