import { InputError, isBlank, plural, readLineBatches } from "@morphgrid/common";
import { namesLanguage } from "./languages.ts";
import type { Pair } from "./pairs.ts";
import type { Languages, Side } from "./settings.ts";

type Columns = readonly [number, number];

interface Layout {
  /** Lines of titles and header before the first pair. */
  skip: number;
  width: number;
  /** Counted from 0. */
  columns: Columns;
  quoted: boolean;
}

const HEADINGS: Record<Side, RegExp> = {
  source: /^\s*(source|src)([ _-]?(text|sentence))?\s*$/i,
  target: /^\s*(target|tgt|trg|translation|reference)([ _-]?(text|sentence))?\s*$/i,
};
const QUOTED = /^"[^"]*(?:""[^"]*)*"$/;
const MAX_TITLE_LINES = 10;

/** Pairs from a tab-separated file. `columns` counts from 1. Blank rows give empty pairs. */
export async function* readTsv(path: string, languages: Languages, columns?: Columns): AsyncGenerator<Pair[]> {
  let layout: Layout | undefined;
  let line = 0;
  for await (const rows of readLineBatches(path)) {
    layout ??= findLayout(path, rows, languages, columns);
    const pairs: Pair[] = [];
    for (const row of rows) {
      if (++line <= layout.skip) continue;
      const fields = splitRow(row, layout.quoted);
      if (!isBlank(row) && (fields.length <= Math.max(...layout.columns) || usedWidth(fields) > layout.width)) {
        throw new InputError(
          `${path}:${line}: ${plural(fields.length, "column")} where other rows have ${layout.width}. ` +
            "A sentence cannot hold a tab or a line break.",
        );
      }
      pairs.push({ line, source: fields[layout.columns[0]] ?? "", target: fields[layout.columns[1]] ?? "" });
    }
    yield pairs;
  }
}

function splitRow(row: string, quoted: boolean): string[] {
  const fields = row.split("\t");
  return quoted ? fields.map((text) => (QUOTED.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text)) : fields;
}

/** Spreadsheets pad rows with empty cells. */
function usedWidth(fields: readonly string[]): number {
  return fields.findLastIndex((field) => !isBlank(field)) + 1;
}

/**
 * Corpora use quotation marks as text, so they count as spreadsheet quoting only where nothing
 * else explains them: all of them are well formed, and some are doubled or every field has them.
 */
function isQuoted(rows: readonly string[]): boolean {
  const fields = rows.flatMap((row) => row.split("\t")).filter((field) => !isBlank(field));
  const marked = fields.filter((field) => field.includes('"'));
  if (!marked.every((field) => QUOTED.test(field))) return false;
  return marked.length === fields.length || marked.some((field) => field.slice(1, -1).includes('""'));
}

function headerColumns(fields: readonly string[], languages: Languages): Columns | undefined {
  const find = (side: Side, taken = -1): number =>
    fields.findIndex((text, i) => i !== taken && (HEADINGS[side].test(text) || namesLanguage(text, languages[side])));
  const source = find("source");
  const target = find("target", source);
  return source >= 0 && target >= 0 ? [source, target] : undefined;
}

function findLayout(path: string, rows: readonly string[], languages: Languages, chosen?: Columns): Layout {
  const quoted = isQuoted(rows);
  const table = rows.map((row) => splitRow(row, quoted));
  if (!rows.some((row) => row.includes("\t")) && !rows.every(isBlank)) {
    throw new InputError(
      `${path}:1: no tabs between the columns. Save the file as tab-separated text, ` +
        "or name one file for each language: { source: FILE, target: FILE }.",
    );
  }
  const headers = table.slice(0, MAX_TITLE_LINES).map((fields) => headerColumns(fields, languages));
  const header = headers.findIndex((columns) => columns !== undefined);
  const widths = table.slice(Math.max(header, 0)).map(usedWidth);
  const width = header >= 0 ? table[header].length : usualWidth(widths);
  const columns: Columns = chosen ? [chosen[0] - 1, chosen[1] - 1] : (headers[header] ?? [0, 1]);
  if (!chosen && header < 0 && width > 2) {
    throw new InputError(
      `${path}:${widths.indexOf(width) + 1}: ${width} columns, and no header that names ${languages.source} and ` +
        `${languages.target}. Say which hold the two languages: { file: FILE, columns: [1, 2] }.`,
    );
  }
  if (columns[0] === columns[1] || Math.max(...columns) >= width) {
    throw new InputError(`${path}: columns must be two different ones of the file's ${width}.`);
  }
  const firstRow = table.slice(0, MAX_TITLE_LINES).findIndex((fields) => fields.length > 1);
  return { skip: header >= 0 ? header + 1 : Math.max(firstRow, 0), width, columns, quoted };
}

/** The greatest width that is no accident: a tenth of the rows have it. */
function usualWidth(widths: readonly number[]): number {
  const sorted = widths.filter((width) => width > 0).sort((a, b) => b - a);
  return Math.max(2, sorted[Math.min(Math.ceil(sorted.length / 10), sorted.length - 1)] ?? 0);
}
