import { InputError, isBlank, plural } from "@morphgrid/common";
import type { Languages } from "../languages.ts";
import { areNumbers, headerColumns, unnamedSide } from "./header.ts";
import { oneLine, type Pair, type ReadOptions } from "./reader.ts";

type Row = readonly string[];

export interface Layout {
  /** Rows of titles and header before the first pair. */
  skip: number;
  width: number;
  /** Counted from 0. */
  columns: readonly [number, number];
}

const MAX_TITLE_ROWS = 10;

/** Spreadsheets pad rows with empty cells. */
function usedWidth(row: Row): number {
  return row.findLastIndex((field) => !isBlank(field)) + 1;
}

/** The greatest width that is no accident: a tenth of the rows have it. */
function usualWidth(rows: readonly Row[]): number {
  const sorted = rows
    .map(usedWidth)
    .filter((width) => width > 0)
    .sort((a, b) => b - a);
  return Math.max(2, sorted[Math.min(Math.ceil(sorted.length / 10), sorted.length - 1)] ?? 0);
}

/** Scores, ids, addresses and attributions are not sentences. */
function holdsSentences(column: readonly string[]): boolean {
  const cells = column.filter((cell) => !isBlank(cell));
  const wordy = cells.filter((cell) => /\p{L}/u.test(cell) && (/\s/.test(cell.trim()) || !/\d|:\/\//.test(cell)));
  const formulaic =
    cells.length >= 20 &&
    cells.filter((cell) => cell.startsWith(cells.at(-1)?.slice(0, 12) ?? "")).length > 0.9 * cells.length;
  return wordy.length > cells.length / 2 && !formulaic;
}

export function findHeader(rows: readonly Row[], languages: Languages): number {
  return rows.slice(0, MAX_TITLE_ROWS).findIndex((row) => headerColumns(row, languages));
}

/** Works out from a table's first rows where its pairs are. */
export function findLayout(path: string, rows: readonly Row[], { languages, columns: chosen }: ReadOptions): Layout {
  let header = findHeader(rows, languages);
  const first = rows.findIndex((row) => row.filter((cell) => !isBlank(cell)).length > 1);
  const unnamed = header < 0 && first >= 0 && unnamedSide(rows[first], languages);
  if (unnamed && !chosen)
    throw new InputError(
      `${path}:${first + 1}: the header names no column for ${languages[unnamed]}. Head one "${languages[unnamed]}" or "${unnamed}". If this line is a pair, put a header above it.`,
    );
  if (unnamed) header = first;
  const width = header >= 0 ? rows[header].length : usualWidth(rows);
  // Without a header, a title cannot be told from a pair that has lost its separator.
  const skip = header + 1;
  const all = [...Array(width).keys()];
  const found =
    chosen?.map((column) => column - 1) ??
    (header >= 0 ? headerColumns(rows[header], languages) : undefined) ??
    (width === 2 ? all : all.filter((i) => holdsSentences(rows.slice(skip).map((row) => row[i] ?? ""))));
  if (found.length !== 2) {
    throw new InputError(
      `${path}:${skip + 1}: ${width} columns, and no header that names ${languages.source} and ${languages.target}. ` +
        "Say which hold the two languages: { file: FILE, columns: [1, 2] }, or --columns 1,2.",
    );
  }
  if (found[0] === found[1] || Math.max(...found) >= width) {
    throw new InputError(`${path}: columns must be two different ones of the file's ${width}.`);
  }
  const cells = (column: number): string[] => rows.slice(skip).map((row) => row[column] ?? "");
  const numbers = found.find((column) => !chosen && areNumbers(rows[header]?.[column] ?? "", cells(column)));
  if (numbers !== undefined)
    throw new InputError(
      `${path}:${skip}: the column "${rows[header][numbers]}" holds ids, and no other is headed as that language.`,
    );
  return { skip, width, columns: [found[0], found[1]] };
}

/** A blank row gives an empty pair. */
export function toPair(path: string, line: number, row: readonly string[], { columns, width }: Layout): Pair {
  const used = usedWidth(row);
  if (used > 0 && (row.length <= Math.max(...columns) || used > width)) {
    throw new InputError(
      `${path}:${line}: ${plural(row.length, "column")} where other rows have ${width}. ` +
        "Is there a separator or a line break inside a sentence?",
    );
  }
  const [source, target] = columns.map((i) => (row[i]?.includes("\n") ? oneLine(row[i]) : (row[i] ?? "")));
  return { line, source, target };
}
