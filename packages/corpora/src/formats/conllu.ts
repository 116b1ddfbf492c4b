import { displayName, InputError, isBlank, plural, readLineBatches } from "@morphgrid/common";
import type { Segment } from "./reader.ts";

const COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"] as const;

export type Row = Record<(typeof COLUMNS)[number], string> & { line: number };

export interface TreebankSentence {
  comments: string[];
  /** In the file's order: words, multiword tokens (`1-2`) and empty nodes (`2.1`). */
  rows: Row[];
}

/** What stands in the text, with the words that it holds: one, unless it is a multiword token. */
export interface SurfaceToken {
  row: Row;
  words: Row[];
}

const ID = /^(\d+)(?:([-.])(\d+))?$/;

class SentenceParser {
  #sentence: TreebankSentence = { comments: [], rows: [] };
  #line = 0;
  #words = 0;
  /** The last multiword token, and the last word that it covers. */
  #token = { line: 0, to: 0 };

  constructor(private readonly path: string) {}

  #fault(message: string, line = this.#line): InputError {
    return new InputError(`${this.path}:${line}: ${message}.`);
  }

  take(text: string): TreebankSentence[] {
    this.#line++;
    if (isBlank(text)) return this.finish();
    if (text.startsWith("#")) this.#sentence.comments.push(text);
    else this.#sentence.rows.push(this.#parseRow(text));
    return [];
  }

  #parseRow(text: string): Row {
    const fields = text.trimEnd().split("\t");
    const [, number, mark, last] = ID.exec(fields[0]) ?? [];
    if (number === undefined) throw this.#fault("not a CoNLL-U row: no word number at the start");
    if (fields.length !== COLUMNS.length)
      throw this.#fault(`not a CoNLL-U row: ${plural(fields.length, "tab-separated field")} instead of 10`);
    if (mark !== "." && Number(number) !== this.#words + 1) {
      const cause = number === "1" ? "an empty line is missing before it" : "a row is missing or out of place";
      throw this.#fault(`word ${number} stands where word ${this.#words + 1} should: ${cause}`);
    }
    if (isBlank(fields[1])) throw this.#fault("the word has no form");
    if (mark === "-") {
      if (Number(last) < Number(number) || this.#token.to > this.#words)
        throw this.#fault(`the range ${fields[0]} is empty, or overlaps the one before`);
      this.#token = { line: this.#line, to: Number(last) };
    } else if (!mark) this.#words++;
    const [id, form, lemma, upos, xpos, feats, head, deprel, deps, misc] = fields.map((field) => field || "_");
    return { id, form, lemma, upos, xpos, feats, head, deprel, deps, misc, line: this.#line };
  }

  finish(): TreebankSentence[] {
    if (this.#words < this.#token.to)
      throw this.#fault("the sentence ends before this multiword token does", this.#token.line);
    // Comments alone belong to the next sentence, unless they stand for an empty line of text.
    if (this.#words === 0 && commentValue(this.#sentence, "text") !== "") return [];
    const sentence = this.#sentence;
    this.#sentence = { comments: [], rows: [] };
    this.#words = this.#token.to = 0;
    return [sentence];
  }
}

export async function* readTreebank(
  path: string,
  batches: AsyncIterable<string[]> = readLineBatches(path),
): AsyncGenerator<TreebankSentence[]> {
  const parser = new SentenceParser(displayName(path));
  for await (const lines of batches) yield lines.flatMap((line) => parser.take(line));
  yield parser.finish();
}

export function formatSentence({ comments, rows }: TreebankSentence): string {
  return `${[...comments, ...rows.map((row) => COLUMNS.map((column) => row[column]).join("\t"))].join("\n")}\n\n`;
}

export function isWord({ id }: Row): boolean {
  return !id.includes("-") && !id.includes(".");
}

export function surfaceTokens({ rows }: TreebankSentence): SurfaceToken[] {
  const tokens: SurfaceToken[] = [];
  let coveredTo = 0;
  for (const row of rows) {
    if (row.id.includes("-")) {
      coveredTo = Number(row.id.split("-")[1]);
      tokens.push({ row, words: [] });
    } else if (isWord(row)) {
      if (Number(row.id) > coveredTo) tokens.push({ row, words: [] });
      tokens[tokens.length - 1].words.push(row);
    }
  }
  return tokens;
}

/** The value of a comment such as `# text = ...`. */
function commentValue({ comments }: TreebankSentence, key: "sent_id" | "text"): string | undefined {
  const matches = comments.map((comment) => /^#\s*(sent_id|text)\s*=(.*)$/s.exec(comment));
  return matches.findLast((match) => match?.[1] === key)?.[2].trim();
}

function spell(sentence: TreebankSentence): string {
  const spelt = surfaceTokens(sentence).map(
    ({ row }) => row.form + (row.misc.split("|").includes("SpaceAfter=No") ? "" : " "),
  );
  return spelt.join("").trimEnd();
}

/** The sentences of a treebank: its `# text` lines or, where those are missing, its surface tokens. */
export async function* readConllu(path: string): AsyncGenerator<Segment[]> {
  for await (const sentences of readTreebank(path)) {
    yield sentences.map((sentence) => ({
      id: commentValue(sentence, "sent_id"),
      text: commentValue(sentence, "text") ?? spell(sentence),
    }));
  }
}
