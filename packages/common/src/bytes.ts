import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { crc32, createGunzip } from "node:zlib";
import type { Entry } from "yauzl";
import { describeError, InputError } from "./errors.ts";
import { suggest } from "./wording.ts";

/*
 * A path may name a member of an archive, as in `corpus.zip#train.en`. Members are streamed and
 * never written out, so no archive can put a file anywhere.
 */

type Bytes = AsyncIterable<Uint8Array>;

const ARCHIVE = /\.(zip|tar|tgz|tar\.gz|tar\.xz)$/i;
const CHUNK_BYTES = 1 << 18;

export function splitMember(path: string): { file: string; member?: string } {
  const match = /^(.*?\.(?:zip|tar|tgz|tar\.gz|tar\.xz))#(.+)$/is.exec(path);
  return match ? { file: match[1], member: match[2] } : { file: path };
}

export function isArchive(path: string): boolean {
  return ARCHIVE.test(path);
}

export function displayName(path: string): string {
  return path === "-" ? "standard input" : path;
}

async function* decompress(name: string, bytes: Bytes): Bytes {
  if (/\.t?gz$/i.test(name)) {
    // The pipeline destroys the stream that it returns, so its reader sees any error.
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } else if (/\.xz$/i.test(name)) {
    const { default: xz } = await import("xz-decompress");
    try {
      yield* new xz.XzReadableStream(Readable.toWeb(Readable.from(bytes)) as never) as unknown as Bytes;
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code ? error : new Error("the xz file is damaged or cut short");
    }
  } else yield* bytes;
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
  if (!isArchive(path)) return path;
  const names = await listMembers(path);
  if (names.length === 1) return `${path}#${names[0]}`;
  throw new InputError(`${path} holds ${names.length} files. Name one, as in "${path}#${names[0] ?? "NAME"}".`);
}

/** The bytes of a file or an archive's member, unpacked if it is gzip or xz. The path `-` is standard input. */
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
