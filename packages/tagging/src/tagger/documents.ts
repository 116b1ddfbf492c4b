import { isBlank, readLineBatches, withOnlyMember } from "@morphgrid/common";
import { formatOf, isWord, type Row, readTreebank, type TreebankSentence, tokenize } from "@morphgrid/corpora";
import { type Analysis, NOTHING } from "../analysis.ts";

/** A line of raw text as CoNLL-U without tags. Its id is the line's number. */
function sentenceOf(text: string, line: number): TreebankSentence {
  const { words, spaces } = tokenize(text);
  const blank = { lemma: NOTHING, upos: NOTHING, xpos: NOTHING, feats: NOTHING, head: NOTHING, deprel: NOTHING };
  const rows = words.map((form, i): Row => {
    const touchesNext = spaces[i + 1] === "" && i + 1 < words.length;
    return { id: String(i + 1), form, ...blank, deps: NOTHING, misc: touchesNext ? "SpaceAfter=No" : NOTHING, line };
  });
  return { comments: [`# sent_id = ${line}`, `# text = ${text.replace(/\p{White_Space}+/gu, " ").trim()}`], rows };
}

/** The sentences of CoNLL-U, which is known by the file's name or its first row, or of raw text with one on each line. */
export async function* readDocument(given: string): AsyncGenerator<TreebankSentence[]> {
  const path = await withOnlyMember(given);
  const rest = readLineBatches(path);
  const opening: string[][] = [];
  let firstRow: string | undefined;
  while (firstRow === undefined) {
    const { done, value } = await rest.next();
    if (done) break;
    opening.push(value);
    firstRow = value.find((line) => !isBlank(line) && !line.startsWith("#"));
  }
  async function* batches(): AsyncGenerator<string[]> {
    yield* opening;
    yield* rest;
  }
  if (formatOf(path) === "conllu" || /^[01][-.\d]*(\t[^\t]*){5}/.test(firstRow ?? ""))
    return yield* readTreebank(path, batches());
  let line = 0;
  for await (const lines of batches()) yield lines.map((text) => sentenceOf(text, ++line));
}

/** The sentence with these analyses for its words, and all else as it was. */
export function withAnalyses({ comments, rows }: TreebankSentence, analyses: readonly Analysis[]): TreebankSentence {
  let next = 0;
  return { comments, rows: rows.map((row) => (isWord(row) ? { ...row, ...analyses[next++] } : row)) };
}
