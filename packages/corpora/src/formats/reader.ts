import { InputError } from "@morphgrid/common";
import type { Languages } from "../languages.ts";

export interface Pair {
  /** Where the pair stands in its file, counted from 1. In a PO file, its entry's number. */
  line: number;
  source: string;
  target: string;
  /** Further references, which only dev and test sets use. */
  alternatives?: string[];
  /** The id of its document, which only they use too. */
  document?: string;
}

export interface ReadOptions {
  languages: Languages;
  /** For tables: the source and target columns, counted from 1. */
  columns?: readonly [number, number];
  /** Hears of each unit that is left out because it has no finished translation. */
  onUntranslated(): void;
}

/** Reads a file that holds both languages, many pairs at a time. */
export type PairReader = (path: string, options: ReadOptions) => AsyncGenerator<Pair[]>;

/** A sentence of a file that holds one language. */
export interface Segment {
  text: string;
  id?: string;
  document?: string;
}

/** A unit's text may be wrapped or indented in its file, but must be one line from here on. */
export function oneLine(text: string): string {
  return (/[\t\n\r]/.test(text) ? text.replace(/[ \t\n\r]+/g, " ") : text).trim();
}

export function wrongLanguages(place: string, found: Iterable<string>, { source, target }: Languages): InputError {
  const list = [...new Set(found)].filter(Boolean).slice(0, 20).join(", ");
  return new InputError(`${place}: no pairs of ${source} and ${target}${list && `; the file has ${list}`}.`);
}
