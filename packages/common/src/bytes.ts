import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { TextDecoder } from "node:util";
import { crc32 } from "node:zlib";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { Entry } from "yauzl";
import { type Bytes, CHUNK_BYTES, decompress } from "./compression.ts";
import { describeError, InputError } from "./errors.ts";
import { formatBytes, suggest } from "./wording.ts";

/*
 * A path may name a member of an archive, as in `corpus.zip#train.en`. Members are streamed and
 * never written out, so no archive can put a file anywhere.
 */

const ARCHIVE = String.raw`\.(?:zip|tgz|tar(?:\.(?:gz|xz|bz2|zst))?)`;
const MEMBER = new RegExp(String.raw`^(.*?(?:${ARCHIVE}|\.xlsx))#(.+)$`, "is");

/** A workbook's members are its sheets. */
export function splitMember(path: string): { file: string; member?: string } {
  const match = MEMBER.exec(path);
  return match ? { file: match[1], member: match[2] } : { file: path };
}

/** `tar` is also the code of a language, so there the file's header decides. */
export async function isArchive(path: string): Promise<boolean> {
  if (splitMember(path).member || !new RegExp(`${ARCHIVE}$`, "i").test(path)) return false;
  if (/\.(zip|tgz)$/i.test(path)) return true;
  try {
    for await (const head of readFile(path)) return Buffer.from(head).toString("latin1", 257, 262) === "ustar";
    return false;
  } catch (error) {
    throw new InputError(describeError(error, path));
  }
}

export function displayName(path: string): string {
  return path === "-" ? "standard input" : path;
}

function readFile(file: string): Bytes {
  return decompress(file, file === "-" ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES }));
}

interface Member {
  name: string;
  /** Valid until the next member is asked for. */
  read(): Bytes;
}

async function* zipMembers(file: string): AsyncGenerator<Member> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.openPromise(file).catch((error) => {
    throw error.code ? error : new Error("the zip file is damaged or cut short");
  });
  async function* read(entry: Entry): Bytes {
    let checksum = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("the zip file is damaged (a checksum is wrong)");
  }
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.endsWith("/")) yield { name: entry.fileName, read: () => read(entry) };
  }
}

async function* tarMembers(file: string): AsyncGenerator<Member> {
  const { default: tar } = await import("tar-stream");
  const entries = tar.extract();
  const source = Readable.from(readFile(file));
  source.on("error", (error) => entries.destroy(error)).pipe(entries);
  try {
    for await (const entry of entries) {
      if (entry.header.type === "file")
        yield { name: entry.header.name.replace(/^\.\//, ""), read: () => entry as Bytes };
      entry.resume();
    }
  } finally {
    source.destroy();
  }
}

async function* members(file: string): AsyncGenerator<Member> {
  for await (const member of /\.zip$/i.test(file) ? zipMembers(file) : tarMembers(file)) {
    // What macOS adds to the archives that it makes.
    if (!/(^|\/)(__MACOSX\/|\._|\.DS_Store$)/.test(member.name)) yield member;
  }
}

export async function listMembers(file: string): Promise<string[]> {
  const names: string[] = [];
  try {
    for await (const { name } of members(file)) names.push(name);
  } catch (error) {
    throw new InputError(describeError(error, file));
  }
  return names;
}

/** An archive that holds one file stands for that file. */
export async function withOnlyMember(path: string): Promise<string> {
  if (!(await isArchive(path))) return path;
  const names = await listMembers(path);
  if (names.length === 1) return `${path}#${names[0]}`;
  throw new InputError(`${path} holds ${names.length} files. Name one, as in "${path}#${names[0] ?? "NAME"}".`);
}

/** The bytes of a file or an archive's member, unpacked if it is compressed. The path `-` is standard input. */
export async function* readBytes(path: string): AsyncGenerator<Buffer> {
  const { file, member } = splitMember(await withOnlyMember(path));
  async function* readMember(): Bytes {
    const others: string[] = [];
    for await (const { name, read } of members(file)) {
      if (name === member) return yield* decompress(name, read());
      others.push(name);
    }
    throw new InputError(`${file} holds no "${member}". ${suggest(member ?? "", others)}`);
  }
  for await (const chunk of member ? readMember() : readFile(file)) {
    for (let start = 0; start < chunk.length; start += CHUNK_BYTES) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset + start, Math.min(CHUNK_BYTES, chunk.length - start));
    }
  }
}

/** The same for text, as UTF-8. UTF-16 is known by its byte order mark. */
export async function* readTextBytes(path: string): AsyncGenerator<Buffer> {
  let utf16: TextDecoder | false | undefined;
  for await (const chunk of readBytes(path)) {
    if (utf16 === undefined) {
      const encoding = getBOMEncoding(chunk) ?? "utf-8";
      utf16 = encoding !== "utf-8" && new TextDecoder(encoding, { fatal: true });
    }
    yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
  }
  if (utf16) utf16.decode();
}

/** For formats that cannot be streamed. */
export async function readWhole(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of readBytes(path)) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`over the limit of ${formatBytes(maxBytes)} for this format`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(describeError(error, path));
  }
  return Buffer.concat(chunks);
}
