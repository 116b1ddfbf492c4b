/*
 * Tables of per-sentence counts, with each distinct column stored once. Most columns recur: those of the references in
 * every run, and those of chrF in chrF++. Of the rest, most are close to an earlier one, as the number of bigrams is to
 * that of unigrams, and are stored as the difference from it.
 */
import { joinLines, sha256 } from "@morphgrid/common";
import { z } from "zod";
import type { PackedEntries } from "./packed-entries.ts";

const tableSchema = z.array(z.string()).min(1);
const columnSchema = z.object({ base: z.string().optional(), values: z.custom<number[]>(Array.isArray) });

/** A column is compared with so many to its left: one for each order of BLEU, and one more. */
const NEIGHBOURS = 5;

function showColumns(columns: readonly number[][]): string {
  return joinLines(columns[0].map((_, row) => columns.map((column) => column[row]).join("\t")));
}

/** Nothing, unless the text is a table of whole numbers that `showColumns` would give back exactly. */
function parseColumns(text: string): number[][] | undefined {
  if (!/^[\d\t\n]+$/.test(text)) return undefined;
  const rows = text.slice(0, -1).split("\n");
  const width = rows[0].split("\t").length;
  const cells = text
    .slice(0, -1)
    .split(/[\t\n]/)
    .map(Number);
  if (cells.length !== width * rows.length || !cells.every(Number.isSafeInteger)) return undefined;
  const columns = Array.from({ length: width }, (_, column) => rows.map((_, row) => cells[row * width + column]));
  return showColumns(columns) === text ? columns : undefined;
}

function spread(values: readonly number[]): number {
  return values.reduce((total, value) => total + Math.abs(value), 0);
}

/** Adds a table's entries under its checksum, and says whether the text was such a table. */
export function addTable(entries: Map<string, unknown>, checksum: string, text: string): boolean {
  const columns = parseColumns(text);
  if (!columns) return false;
  const names = columns.map((values) => sha256(values.join()).slice(0, 16));
  for (const [i, values] of columns.entries()) {
    if (entries.has(names[i])) continue;
    let best: z.infer<typeof columnSchema> = { values };
    for (let other = Math.max(0, i - NEIGHBOURS); other < i; other++) {
      const differences = values.map((value, row) => value - columns[other][row]);
      if (spread(differences) < spread(best.values)) best = { base: names[other], values: differences };
    }
    entries.set(names[i], best);
  }
  entries.set(checksum, names);
  return true;
}

export class CountTables {
  readonly #columns = new Map<string, number[]>();

  constructor(private readonly entries: PackedEntries) {}

  /** Damage gives a wrong text, which its checksum shows. */
  text(checksum: string): string | undefined {
    const names = this.entries.get(checksum, tableSchema);
    return names && showColumns(names.map((name) => this.#column(name)));
  }

  #column(name: string): number[] {
    let column = this.#columns.get(name);
    if (!column) {
      // This ends the recursion if a damaged column is its own base.
      this.#columns.set(name, []);
      const { base, values = [] } = this.entries.get(name, columnSchema) ?? {};
      const added = base === undefined ? undefined : this.#column(base);
      column = added ? values.map((value, row) => value + added[row]) : values;
      this.#columns.set(name, column);
    }
    return column;
  }
}
