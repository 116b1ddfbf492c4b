import { joinLines } from "@morphgrid/common";
import { stringify } from "csv-stringify/sync";
import stringWidth from "string-width";

/** A number that stands out, or has marks such as ↑ after it. CSV has the number alone. */
interface Marked {
  value: number;
  bold: boolean;
  marks: string;
}

export type Value = string | number | Marked | null;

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
  /** The dev or test set that it is about. CSV has a column for it, and the other formats a note. */
  set?: string;
  /** The labels of the cell that each row is about. */
  cells?: Record<string, string>[];
}

export interface NamedTable {
  /** Of its files. */
  name: string;
  heading: string;
  table: Table;
  /** Too long to read, and so written only as CSV. */
  dataOnly?: boolean;
}

export function onSet({ testSet }: { testSet: string }, table: Table): Table {
  return { ...table, set: testSet, notes: [`On the ${testSet} set.`, ...(table.notes ?? [])] };
}

function isMarked(value: Value | undefined): value is Marked {
  return typeof value === "object" && value !== null;
}

export function marksOf(value: Value): string {
  return isMarked(value) ? value.marks : "";
}

export function isBold(value: Value | undefined): boolean {
  return isMarked(value) && value.bold;
}

export const fixed =
  (digits: number) =>
  (value: number): string =>
    value.toFixed(digits);
export const signed =
  (digits: number) =>
  (value: number): string =>
    `${value < 0 ? "" : "+"}${value.toFixed(digits)}`;
export const whole = (value: number): string => Math.round(value).toLocaleString("en");
export const pValue = (value: number): string => (value < 0.001 ? "<0.001" : value.toFixed(3));

/** Titles, then rows, as people read them. */
export function displayRows({ columns, rows }: Table): string[][] {
  function show(value: Value, i: number): string {
    if (isMarked(value)) return show(value.value, i) + value.marks;
    return typeof value === "number" ? (columns[i].format ?? String)(value) : (value ?? "").replace(/\p{Cc}+/gu, " ");
  }
  return [columns.map(({ title }, i) => show(title, i)), ...rows.map((row) => row.map(show))];
}

function align(table: Table, write: (text: string, value?: Value) => string = String): string[][] {
  const rows = displayRows(table).map((row, r) => row.map((text, i) => write(text, table.rows[r - 1]?.[i])));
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

function toCsv({ columns, rows, set }: Table): string {
  const [title, name] = set === undefined ? [[], []] : [["set"], [set]];
  return stringify(
    [
      [...columns.map((column) => column.title), ...title],
      ...rows.map((row) => [...row.map((value) => (isMarked(value) ? value.value : value)), ...name]),
    ],
    { escape_formulas: true },
  );
}

function toMarkdown(table: Table): string {
  const escapeText = (text: string): string => text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
  const [titles, ...rows] = align(table, (text, value) =>
    isBold(value) ? `**${escapeText(text)}**` : escapeText(text),
  );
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
  // Some of babel's languages make this active.
  '"': "{\\textquotesingle\\textquotesingle}",
  // After a line break, these would be read as its options.
  "[": "{[}",
  "*": "{*}",
};

const LATEX_MARKS: Record<string, string> = {
  "↑": "\\uparrow",
  "↓": "\\downarrow",
  "↗": "\\nearrow",
  "↘": "\\searrow",
  "†": "\\dagger",
};

/** Marks hang to the right of a number, so that the digits of a column line up. */
function latexValue(text: string, value?: Value): string {
  if (typeof value === "number") return text.replace(/^[-<]/, "$$$&$$");
  if (!isMarked(value)) return text.replace(/[\\~^<>|[*"&%$#_{}]/g, (mark) => LATEX_WORDS[mark] ?? `\\${mark}`);
  const number = latexValue(text.slice(0, text.length - value.marks.length), value.value);
  const marks = [...value.marks].map((mark) => LATEX_MARKS[mark] ?? mark).join("");
  return (value.bold ? `\\textbf{${number}}` : number) + (marks && `\\rlap{$^{${marks}}$}`);
}

function toLatex(table: Table): string {
  const [titles, ...rows] = align(table, latexValue).map((row) => `${row.join(" & ")} \\\\`);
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
