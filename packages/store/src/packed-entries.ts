import { existsSync, readFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { describeError, errorCode, formatBytes, InputError, writeAtomically } from "@morphgrid/common";
import type { z } from "zod";
import { parseChecked } from "./export-file.ts";

const MAX_BYTES = 2e9;

function unpack(path: string): Buffer {
  try {
    return brotliDecompressSync(readFileSync(path), { maxOutputLength: MAX_BYTES, chunkSize: 1 << 20 });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE")
      throw new InputError(`${path} unpacks to more than ${formatBytes(MAX_BYTES)}.`);
    throw new InputError(existsSync(path) ? `${path} is damaged. Copy it again.` : describeError(error, path));
  }
}

/** A Brotli file whose lines are a name, a tab and JSON. It is unpacked at first use, and an entry is parsed when asked for. */
export class PackedEntries {
  #lines?: Map<string, Buffer>;

  constructor(readonly path: string) {}

  get<T>(name: string, schema: z.ZodType<T>): T | undefined {
    this.#lines ??= this.#index();
    const line = this.#lines.get(name);
    return line && parseChecked(line, schema, `${this.path}, entry ${name}`);
  }

  #index(): Map<string, Buffer> {
    const bytes = unpack(this.path);
    const lines = new Map<string, Buffer>();
    for (let start = 0; start < bytes.length; ) {
      const [tab, end] = [bytes.indexOf("\t", start), bytes.indexOf("\n", start)];
      if (tab < 0 || tab > end) throw new InputError(`${this.path} is damaged. Copy it again.`);
      lines.set(bytes.toString("utf8", start, tab), bytes.subarray(tab + 1, end));
      start = end + 1;
    }
    return lines;
  }
}

/** A file that holds these entries already is left alone, since another version of Brotli may pack them otherwise. */
export function writeEntries(path: string, entries: Iterable<[string, unknown]>): void {
  const bytes = Buffer.concat(
    Array.from(entries, ([name, value]) => Buffer.from(`${name}\t${JSON.stringify(value)}\n`)),
  );
  if (bytes.length > MAX_BYTES)
    throw new InputError(`${path} would unpack to more than ${formatBytes(MAX_BYTES)}. Export the study in parts.`);
  if (existsSync(path) && unpack(path).equals(bytes)) return;
  // The largest window lets a run's outputs refer to those of the runs before it.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 7, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeAtomically(path, brotliCompressSync(bytes, { params }));
}
