import { isUtf8 } from "node:buffer";
import { displayName, readBytes } from "./bytes.ts";
import { describeError, InputError } from "./errors.ts";

export const MAX_LINE_BYTES = 1 << 20;
const LF = 0x0a;

/**
 * The lines of a UTF-8 file, many at a time. Only LF or CRLF ends a line: U+2028 and a lone CR
 * occur inside real sentences, and splitting on them would shift one side of a corpus.
 */
export async function* readLineBatches(path: string): AsyncGenerator<string[]> {
  const name = displayName(path);
  let linesRead = 0;
  let rest: Buffer = Buffer.alloc(0);

  function decode(bytes: Buffer): string[] {
    if (!isText(bytes)) {
      const bad = bytes
        .toString("latin1")
        .split("\n")
        .findIndex((line) => !isText(Buffer.from(line, "latin1")));
      throw new InputError(`${name}:${linesRead + bad + 1}: not valid UTF-8 text. Save the file as UTF-8.`);
    }
    const lines = bytes
      .toString()
      .split("\n")
      .map((line) => (line.endsWith("\r") ? line.slice(0, -1) : line));
    if (linesRead === 0) lines[0] = lines[0].replace(/^\uFEFF/, "");
    linesRead += lines.length;
    return lines;
  }

  try {
    for await (const chunk of readBytes(path)) {
      const first = chunk.indexOf(LF);
      if (rest.length + (first < 0 ? chunk.length : first) > MAX_LINE_BYTES) {
        throw new InputError(`${name}:${linesRead + 1}: the line is over 1 MiB. Put one sentence on each line.`);
      }
      const end = chunk.lastIndexOf(LF);
      if (end >= 0) yield decode(Buffer.concat([rest, chunk.subarray(0, end)]));
      rest = end >= 0 ? chunk.subarray(end + 1) : Buffer.concat([rest, chunk]);
    }
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(describeError(error, linesRead > 0 ? `${name}:${linesRead + 1}` : name));
  }
  if (rest.length === 0) return;
  const last = decode(rest);
  if (linesRead === 1 && last[0].includes("\r")) {
    throw new InputError(`${name}:1: lines end in CR alone. Save the file with LF or CRLF line ends.`);
  }
  yield last;
}

/** NUL is valid UTF-8, but in a text file it means UTF-16 or binary data. */
function isText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

export async function readLines(path: string): Promise<string[]> {
  const batches: string[][] = [];
  for await (const batch of readLineBatches(path)) batches.push(batch);
  return batches.flat();
}

export function joinLines(lines: readonly string[]): string {
  return lines.length === 0 ? "" : `${lines.join("\n")}\n`;
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}

/** A copy of a substring. V8 would otherwise keep the whole chunk that it was cut from alive. */
export function detach(text: string): string {
  return text.length < 13 ? text : structuredClone(text);
}
