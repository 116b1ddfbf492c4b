import { pipeline, Readable } from "node:stream";
import {
  groupBy,
  InputError,
  isBlank,
  joinLines,
  MAX_LINE_BYTES,
  readLineBatches,
  readLineChunks,
} from "@morphgrid/common";
import { CsvError, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { findHeader, findLayout, toPair } from "./layout.ts";
import type { Pair, ReadOptions } from "./reader.ts";

export const SAMPLE_LINES = 1000;
const BATCH_ROWS = 2000;
const QUOTED = /^"[^"]*(?:""[^"]*)*"$/;
// `ltrim` takes the space after a separator, which people type, but none inside quotation marks.
const CSV = { ltrim: true, relax_column_count: true, record_delimiter: "\n", max_record_size: MAX_LINE_BYTES };

type Dialect = { delimiter: string; quoted: true } | { delimiter: string | RegExp; quoted: false };

/**
 * Corpora use quotation marks as text. In a TSV file they count as spreadsheet quoting only where
 * nothing else explains them: all are well formed, and some are doubled or every field has them.
 */
async function isQuoted(path: string, sample: readonly string[]): Promise<boolean> {
  const fieldsOf = (lines: readonly string[]): string[] => lines.flatMap((line) => line.split("\t"));
  let telling = fieldsOf(sample).every((field) => isBlank(field) || field.includes('"'));
  for await (const chunk of path === "-" ? [sample.join("\n")] : readLineChunks(path)) {
    if (!chunk.includes('"')) continue;
    const marked = fieldsOf(String(chunk).split("\n")).filter((field) => field.includes('"'));
    if (!marked.every((field) => QUOTED.test(field))) return false;
    telling ||= marked.some((field) => field.slice(1, -1).includes('""'));
  }
  return telling;
}

async function tsvDialect(path: string, sample: readonly string[]): Promise<Dialect> {
  const having = (mark: string): number => sample.filter((line) => line.includes(mark)).length;
  if (having("|||") > having("\t")) return { delimiter: / ?\|\|\| ?/, quoted: false };
  if (having("\t") === 0 && !sample.every(isBlank)) {
    throw new InputError(
      `${path}:1: no tabs between the columns. If it has commas or semicolons there, end its name in .csv; ` +
        "if it holds one language, name a file for each.",
    );
  }
  return { delimiter: "\t", quoted: await isQuoted(path, sample) };
}

function sampleRows(sample: readonly string[], { delimiter, quoted }: Dialect): string[][] {
  if (!quoted) return sample.map((line) => line.split(delimiter));
  return parseAll(joinLines(sample), { ...CSV, delimiter, skip_records_with_error: true });
}

/** The separator that gives a header, or else the most rows of one width. */
function csvDialect(path: string, sample: readonly string[], { languages }: ReadOptions): Dialect {
  const candidates = [",", ";", "\t", "|"].map((delimiter) => {
    const rows = sampleRows(sample, { delimiter, quoted: true });
    const alike = [
      ...groupBy(
        rows.filter((row) => row.length > 1),
        (row) => row.length,
      ).values(),
    ];
    return {
      delimiter,
      fit: findHeader(rows, languages) >= 0 ? Infinity : Math.max(0, ...alike.map(({ length }) => length)),
    };
  });
  const [best, second] = candidates.sort((a, b) => b.fit - a.fit || 0);
  if (best.fit === second.fit && !sample.every(isBlank)) {
    const doubt =
      best.fit === 0
        ? "no separator between columns"
        : `both "${best.delimiter}" and "${second.delimiter}" could be the separator`;
    throw new InputError(
      `${path}:1: ${doubt}. Add a header that names the languages, such as ${languages.source},${languages.target}.`,
    );
  }
  return { delimiter: best.delimiter, quoted: true };
}

async function* splitRows(
  path: string,
  lines: AsyncIterable<string[]>,
  { delimiter, quoted }: Dialect,
): AsyncGenerator<string[][]> {
  if (!quoted) {
    for await (const batch of lines) yield batch.map((line) => line.split(delimiter));
    return;
  }
  let rows: string[][] = [];
  try {
    for await (const row of pipeline(Readable.from(lines).map(joinLines), parse({ ...CSV, delimiter }), () => {})) {
      if (rows.push(row) < BATCH_ROWS) continue;
      yield rows;
      rows = [];
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(
      `${path}:${error.lines}: a quotation mark is out of place (${error.message.split(":")[0].toLowerCase()}).`,
    );
  }
  yield rows;
}

async function* readTable(
  path: string,
  options: ReadOptions,
  findDialect: (path: string, sample: readonly string[], options: ReadOptions) => Dialect | Promise<Dialect>,
): AsyncGenerator<Pair[]> {
  const batches = readLineBatches(path);
  let head: string[] = [];
  while (head.length < SAMPLE_LINES) {
    const { value } = await batches.next();
    if (!value) break;
    head = head.concat(value);
  }
  async function* allLines(): AsyncGenerator<string[]> {
    yield head;
    yield* batches;
  }
  try {
    const sample = head.slice(0, SAMPLE_LINES);
    const dialect = await findDialect(path, sample, options);
    const layout = findLayout(path, sampleRows(sample, dialect), options);
    let [rowsRead, line] = [0, 1];
    for await (const rows of splitRows(path, allLines(), dialect)) {
      const pairs: Pair[] = [];
      for (const row of rows) {
        if (++rowsRead > layout.skip) pairs.push(toPair(path, line, row, layout));
        line += dialect.quoted ? row.join("").split("\n").length : 1;
      }
      yield pairs;
    }
  } finally {
    await batches.return(undefined);
  }
}

export function readTsv(path: string, options: ReadOptions): AsyncGenerator<Pair[]> {
  return readTable(path, options, tsvDialect);
}

export function readCsv(path: string, options: ReadOptions): AsyncGenerator<Pair[]> {
  return readTable(path, options, csvDialect);
}
