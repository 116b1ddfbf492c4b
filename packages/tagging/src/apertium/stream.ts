import { InputError, readLineBatches } from "@morphgrid/common";

/** A word with its readings, such as `ev<n><pl>`, which keep their escapes. An unknown word has none. */
export interface Unit {
  surface: string;
  readings: string[];
}

/** A unit, or the text between two. */
export type StreamItem = Unit | string;

export function escapeText(text: string): string {
  return text.replace(/[[\]{}^$/\\@<>]/g, "\\$&");
}

function unescapeText(text: string): string {
  return text.includes("\\") ? text.replace(/\\(.)/gs, "$1") : text;
}

/** The text before the first tag. */
export function lemmaOf(reading: string): string {
  return unescapeText(reading.slice(0, findMark(reading, 0, "<")));
}

/** The tags of all its parts, in order. */
export function tagsOfReading(reading: string): string[] {
  return [...reading.matchAll(/\\.|<([^<>]*)>/gs)].flatMap((match) => match[1] || []);
}

/** A compound as one word, with the tags of its last part: `små<adj><cmp>+barn<n>` gives `småbarn<n>`. */
export function joinCompound(reading: string): string {
  return reading.replace(/((?:<[^<>]*>)+)(\+?)/g, (all, tags, plus) => (plus && tags.includes("<cmp>") ? "" : all));
}

/** The offset of the next of these characters that is not escaped, or the text's length. */
function findMark(text: string, from: number, marks: string): number {
  let at = from;
  while (at < text.length && !marks.includes(text[at])) at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

/** Reads the Apertium stream format line by line. Formatting in brackets, which may span lines, is left out. */
export class StreamReader {
  /** How many brackets are open, and since which line. */
  #depth = 0;
  #opened = 0;
  #line = 0;

  constructor(private readonly name: string) {}

  read(line: string): StreamItem[] {
    this.#line++;
    const tokens: StreamItem[] = [];
    for (let at = 0; at < line.length; ) {
      const mark = findMark(line, at, this.#depth > 0 ? "[]" : "[^");
      if (mark > at && this.#depth === 0) tokens.push(unescapeText(line.slice(at, mark)));
      at = mark + 1;
      if (line[mark] === "]") this.#depth--;
      else if (line[mark] === "[" && this.#depth++ === 0) this.#opened = this.#line;
      else if (line[mark] === "^") at = this.#readUnit(line, at, tokens);
    }
    return tokens;
  }

  #readUnit(line: string, start: number, tokens: StreamItem[]): number {
    const fields: string[] = [];
    let at = start;
    do {
      const end = findMark(line, at, "/$^");
      if (end === line.length || line[end] === "^")
        throw new InputError(`${this.name}:${this.#line}: a "^" has no "$" after it.`);
      fields.push(line.slice(at, end));
      at = end + 1;
    } while (line[at - 1] === "/");
    // Weights, as `lt-proc -W` and `hfst-proc -W` add them, are no tags.
    const [surface, ...readings] = fields.map((field) => field.replace(/<W:[-+\d.e]+>|~[\d.]+~$/g, ""));
    tokens.push({ surface: unescapeText(surface), readings: readings.filter((reading) => !/^\*[^<]*$/.test(reading)) });
    return at;
  }

  /** Checks that nothing was left open. */
  end(): void {
    if (this.#depth > 0) throw new InputError(`${this.name}:${this.#opened}: a "[" has no "]" after it.`);
  }
}

/** The units of a saved stream, many at a time. */
export async function* readUnits(path: string): AsyncGenerator<Unit[]> {
  const reader = new StreamReader(path);
  let count = 0;
  for await (const lines of readLineBatches(path)) {
    const units = lines.flatMap((line) => reader.read(line.normalize())).filter((item) => typeof item === "object");
    count += units.length;
    yield units;
  }
  reader.end();
  if (count === 0)
    throw new InputError(`${path}:1: no analyses such as ^evler/ev<n><pl>$. Save the output of lt-proc or hfst-proc.`);
}
