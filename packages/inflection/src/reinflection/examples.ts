import { describeError, displayName, InputError, isBlank, joinLines, plural, readLineBatches } from "@morphgrid/common";
import { canonical } from "@morphgrid/corpora";
import { parse } from "csv-parse/sync";
import { parseAttributes } from "./attributes.ts";

/** What a model is asked: a lemma or any form, and the attributes of the form that is wanted. */
export interface Query {
  source: string;
  attributes: string[];
}

/** An unlabelled one has no attributes. */
export interface Example extends Query {
  target: string;
}

/** In characters. */
export const LONGEST_FORM = 200;
/** Above the largest UniMorph file. */
const MAX_EXAMPLES = 5_000_000;
const MAX_ATTRIBUTES = 50;
const SAMPLE_ROWS = 1000;
const HEADINGS = /lemma|word|form|tag|feat|attr|msd|morph|input|output|source|target|inflect/i;

interface Row {
  line: number;
  cells: string[];
}

/** Where a row has its source, target and attributes. */
interface Layout {
  width: number;
  columns: [source: number, target: number, attributes?: number];
}

const LAYOUTS: (Layout & { tags: number[] })[] = [
  { width: 3, tags: [1], columns: [0, 2, 1] }, // SIGMORPHON 2016, tasks 1 and 3
  { width: 4, tags: [0, 2], columns: [1, 3, 2] }, // Its task 2
  { width: 3, tags: [2], columns: [0, 1, 2] }, // UniMorph
  { width: 4, tags: [2], columns: [0, 1, 2] }, // UniMorph with segmentations
  { width: 2, tags: [], columns: [0, 1] },
  { width: 1, tags: [], columns: [0, 0] },
];

function hasSeparators(cell: string): boolean {
  return /\S[=;]\s?\S/.test(cell);
}

/** Capitals alone mark tags only in a row that has no better sign of them. */
function tagColumns(cells: readonly string[]): string {
  const test = cells.some(hasSeparators) ? hasSeparators : (cell: string) => /^[A-Z][A-Z\d.+ ]*$/.test(cell);
  return cells.flatMap((cell, i) => (test(cell) ? i : [])).join();
}

function split(line: string, delimiter: string): string[] {
  const quoted = line.includes('"') && delimiter !== " ";
  const options = { delimiter, relax_quotes: true, trim: true, record_delimiter: "\n" };
  const cells: string[] = quoted ? parse(line, options)[0] : line.trim().split(delimiter === " " ? /\s+/ : delimiter);
  while (cells.length > 0 && isBlank(cells[cells.length - 1])) cells.pop();
  return cells.map((cell) => cell.trim());
}

function fits({ width, tags }: (typeof LAYOUTS)[number], cells: readonly string[]): boolean {
  return cells.length === width && tagColumns(cells) === tags.join() && !cells.some((cell) => /^\d+$/.test(cell));
}

/** The separator and layout that most lines fit. */
function findLayout(sample: readonly string[], labelled: boolean): { delimiter: string; layout: Layout } | undefined {
  const layouts = LAYOUTS.filter(({ tags }) => !labelled || tags.length > 0);
  const delimiters = sample.some((line) => line.includes("\t")) ? ["\t"] : [",", ";", "|", " "];
  const splitLeniently = (line: string, delimiter: string): string[] => {
    try {
      return split(line, delimiter);
    } catch {
      return [];
    }
  };
  for (const layout of layouts) {
    for (const delimiter of delimiters) {
      const rows = sample.map((line) => splitLeniently(line, delimiter));
      const fitting = rows.filter((cells) => fits(layout, cells)).length;
      if (2 * fitting > sample.length) return { delimiter, layout };
    }
  }
  return undefined;
}

function toExample(name: string, { line, cells }: Row, { width, columns }: Layout): Example {
  const refuse = (message: string): InputError => new InputError(`${name}:${line}: ${message}.`);
  if (cells.length !== width) throw refuse(`${plural(cells.length, "column")} where other rows have ${width}`);
  const [source, target] = [cells[columns[0]], cells[columns[1]]];
  const attributes = columns[2] === undefined ? [] : parseAttributes(cells[columns[2]]);
  if (columns[2] !== undefined && !hasSeparators(cells[columns[2]]) && [source, target].some(hasSeparators))
    throw refuse("the attributes are in another column than in other rows");
  if (source === "" || target === "") throw refuse("a word is missing");
  if (columns[2] !== undefined && attributes.length === 0) throw refuse("the attributes are missing");
  if (attributes.length > MAX_ATTRIBUTES) throw refuse(`a word may have at most ${MAX_ATTRIBUTES} attributes`);
  return { source, target, attributes };
}

/** Reads a file of SIGMORPHON or UniMorph. Unless `labelled`, a list of words or of pairs of words will do too. */
export async function readExamples(path: string, labelled = true): Promise<Example[]> {
  const name = displayName(path);
  const lines: { line: number; text: string }[] = [];
  let line = 0;
  for await (const batch of readLineBatches(path)) {
    for (const text of batch) if (++line && /[^\s,;]/.test(text)) lines.push({ line, text: canonical(text) });
    if (lines.length > MAX_EXAMPLES) throw new InputError(`${name}: a file may have at most 5 million examples.`);
  }
  if (lines.length === 0) throw new InputError(`${name}: holds no examples.`);
  const sample = lines.slice(Math.min(2, lines.length - 1), SAMPLE_ROWS).map(({ text }) => text);
  const { delimiter, layout } = findLayout(sample, labelled) ?? {};
  if (!delimiter || !layout)
    throw new InputError(
      `${name}:${lines[0].line}: expected a word, its attributes and a form, as in "ev\\tpos=N,num=PL\\tevler" or ` +
        '"ev\\tevler\\tN;PL", with a tab for each \\t.' +
        (labelled ? "" : " A list of words will do too, without counts."),
    );
  const rows = lines.map(({ line, text }) => {
    try {
      return { line, cells: split(text, delimiter) };
    } catch (error) {
      throw new InputError(describeError(error, `${name}:${line}`).replace(/ at line \d+/, ""));
    }
  });
  const isHeader = ({ cells }: Row): boolean =>
    cells.length > 1 && cells.every((cell) => HEADINGS.test(cell) && !hasSeparators(cell));
  const isTitle = ({ cells }: Row): boolean => layout.width > 2 && !cells.some(hasSeparators);
  let first = rows.slice(0, 3).findIndex(isHeader) + 1;
  if (first === 0 && rows[0].cells.length !== layout.width && isTitle(rows[0])) first = 1;
  return rows.slice(first).map((row) => toExample(name, row, layout));
}

export function formatQueries(queries: readonly Query[]): string {
  return joinLines(queries.map(({ source, attributes }) => `${source}\t${attributes.join(" ")}`));
}

/** A word and its attributes, with a tab between them or else a space. */
export function parseQuery(line: string): Query {
  const text = line.replace(/^\s+/, "");
  const at = text.includes("\t") ? text.indexOf("\t") : text.search(/\s+\S*[=;,]|\s+[A-Z][A-Z\d.+]*(?=\s|$)/);
  return at < 0
    ? { source: text.trim(), attributes: [] }
    : { source: text.slice(0, at).trim(), attributes: parseAttributes(text.slice(at)) };
}
