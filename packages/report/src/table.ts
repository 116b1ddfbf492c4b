import { joinLines } from "@morphgrid/common";
import { stringify } from "csv-stringify/sync";
import stringWidth from "string-width";

export type Value = string | number | null;

export interface Column {
  title: string;
  /** How a number is shown to people. Columns with this are aligned right. */
  format?: (value: number) => string;
}

export interface Table {
  columns: Column[];
  rows: Value[][];
  /** Sentences that belong under the table. */
  notes?: string[];
}

export const fixed =
  (digits: number) =>
  (value: number): string =>
    value.toFixed(digits);
export const signed = (value: number): string => `${value < 0 ? "" : "+"}${value.toFixed(2)}`;
export const pValue = (value: number): string => (value < 0.001 ? "<0.001" : value.toFixed(3));

/** Titles, then rows, as people read them. */
export function displayRows({ columns, rows }: Table): string[][] {
  const show = (value: Value, i: number): string =>
    typeof value === "number" ? (columns[i].format ?? String)(value) : (value ?? "").replace(/\p{Cc}+/gu, " ");
  return [columns.map(({ title }) => title), ...rows.map((row) => row.map(show))];
}

function align(table: Table, escapeText: (text: string) => string = String): string[][] {
  const rows = displayRows(table).map((row) => row.map(escapeText));
  const measured = rows.map((row) => row.map((text) => stringWidth(text)));
  const widths = table.columns.map((_, i) => measured.reduce((widest, row) => Math.max(widest, row[i]), 0));
  return rows.map((row, r) =>
    row.map((text, i) => {
      const padding = " ".repeat(widths[i] - measured[r][i]);
      return table.columns[i].format ? padding + text : text + padding;
    }),
  );
}

function withNotes(lines: string[], notes: string[] = []): string {
  return joinLines(notes.length > 0 ? [...lines, "", ...notes] : lines);
}

function toText(table: Table): string {
  return withNotes(
    align(table).map((row) => row.join("  ").trimEnd()),
    table.notes,
  );
}

function toCsv({ columns, rows }: Table): string {
  return stringify([columns.map(({ title }) => title), ...rows], { escape_formulas: true });
}

function toMarkdown(table: Table): string {
  const escapeText = (text: string): string => text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
  const [titles, ...rows] = align(table, escapeText);
  const rule = titles.map(
    (title, i) => "-".repeat(Math.max(1, stringWidth(title) - 1)) + (table.columns[i].format ? ":" : "-"),
  );
  return withNotes(
    [titles, rule, ...rows].map((row) => `| ${row.join(" | ")} |`),
    table.notes?.map((note) => `- ${escapeText(note)}`),
  );
}

const LATEX_WORDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // After a line break, these would be read as its options.
  "[": "{[}",
  "*": "{*}",
};

function toLatex(table: Table): string {
  const escapeText = (text: string): string =>
    text.replace(/[\\~^<>|[*&%$#_{}]/g, (mark) => LATEX_WORDS[mark] ?? `\\${mark}`);
  const [titles, ...rows] = align(table, escapeText).map((row) => `${row.join(" & ")} \\\\`);
  const layout = table.columns.map(({ format }) => (format ? "r" : "l")).join("");
  const notes = (table.notes ?? []).map((note) => `% ${note.replace(/\p{Cc}+/gu, " ")}`);
  return joinLines([
    `\\begin{tabular}{${layout}}`,
    "\\toprule",
    titles,
    "\\midrule",
    ...rows,
    "\\bottomrule",
    "\\end{tabular}",
    ...notes,
  ]);
}

export const TABLE_FORMATS = { text: toText, csv: toCsv, markdown: toMarkdown, latex: toLatex };
export type TableFormat = keyof typeof TABLE_FORMATS;
