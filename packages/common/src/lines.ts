import { isUtf8 } from "node:buffer";
import { displayName, readTextBytes } from "./bytes.ts";
import { describeError, InputError } from "./errors.ts";

export const MAX_LINE_BYTES = 1 << 20;
/** For our own files of JSON lines, where tags take far more room than a sentence's words. */
export const MAX_RECORD_BYTES = 1 << 28;
const LF = 0x0a;
const CR = 0x0d;
const BOM = Buffer.from("\uFEFF");

/**
 * The bytes of a UTF-8 file, many whole lines at a time, with LF between them and none after the last.
 * Only LF or CRLF ends a line: U+2028 and a lone CR occur inside real sentences, and splitting on
 * them would shift one side of a corpus.
 */
export async function* readLineChunks(path: string, maxLineBytes = MAX_LINE_BYTES): AsyncGenerator<Buffer> {
  const name = displayName(path);
  let linesRead = 0;
  let rest: Buffer = Buffer.alloc(0);

  function clean(bytes: Buffer): Buffer {
    if (!isText(bytes)) {
      const lines = bytes.toString("latin1").split("\n");
      const bad = lines.findIndex((line) => !isText(Buffer.from(line, "latin1")));
      const cause = isUtf8(Buffer.from(lines[bad], "latin1"))
        ? " (it has NUL bytes, as binary files do, and UTF-16 without a byte order mark)"
        : "";
      throw new InputError(`${name}:${linesRead + bad + 1}: not valid UTF-8 text${cause}. Save the file as UTF-8.`);
    }
    const text = bytes.subarray(linesRead === 0 && bytes.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0);
    linesRead++;
    for (let at = text.indexOf(LF); at >= 0; at = text.indexOf(LF, at + 1)) linesRead++;
    return text.includes(CR) ? Buffer.from(text.toString("latin1").replace(/\r(?=\n|$)/g, ""), "latin1") : text;
  }

  try {
    for await (const chunk of readTextBytes(path)) {
      const first = chunk.indexOf(LF);
      if (rest.length + (first < 0 ? chunk.length : first) > maxLineBytes) {
        throw new InputError(
          `${name}:${linesRead + 1}: the line is over ${maxLineBytes >> 20} MiB. Put one sentence on each line.`,
        );
      }
      const end = chunk.lastIndexOf(LF);
      if (end >= 0) yield clean(Buffer.concat([rest, chunk.subarray(0, end)]));
      rest = end >= 0 ? chunk.subarray(end + 1) : Buffer.concat([rest, chunk]);
    }
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(describeError(error, linesRead > 0 ? `${name}:${linesRead + 1}` : name));
  }
  if (rest.length === 0) return;
  const last = clean(rest);
  if (linesRead === 1 && last.includes(CR)) {
    throw new InputError(`${name}:1: lines end in CR alone. Save the file with LF or CRLF line ends.`);
  }
  yield last;
}

/** The lines of a UTF-8 file, many at a time. */
export async function* readLineBatches(path: string, maxLineBytes?: number): AsyncGenerator<string[]> {
  for await (const chunk of readLineChunks(path, maxLineBytes)) yield chunk.toString().split("\n");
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
