import type { Comparison } from "@morphgrid/results";

/** Why a cell's score may not be what was asked for. */
export function remarksOn({ missing, shortfalls }: Comparison): string[] {
  return missing ? [missing, ...shortfalls] : shortfalls;
}

/** Stands after a cell's score or name, in tables and figures alike. */
export function marksOf(row: Comparison): string {
  return (row.stillImproving ? "†" : "") + (remarksOn(row).length > 0 ? "?" : "");
}
