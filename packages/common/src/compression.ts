import { PassThrough, pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";

export type Bytes = AsyncIterable<Uint8Array>;

export const CHUNK_BYTES = 1 << 18;

// A pipeline destroys the stream that it returns, so its reader sees any error.
const UNPACKERS: Record<string, { format: string; unpack(bytes: Bytes): Bytes }> = {
  gz: {
    format: "gzip",
    unpack: (bytes) => pipeline(Readable.from(bytes), createGunzip({ chunkSize: CHUNK_BYTES }), () => {}),
  },
  xz: {
    format: "xz",
    async *unpack(bytes) {
      const { default: xz } = await import("xz-decompress");
      yield* new xz.XzReadableStream(Readable.toWeb(Readable.from(bytes)) as never) as unknown as Bytes;
    },
  },
  bz2: {
    format: "bzip2",
    async *unpack(bytes) {
      const { default: unbzip2 } = await import("unbzip2-stream");
      yield* pipeline(Readable.from(bytes), unbzip2(), new PassThrough(), () => {});
    },
  },
  zst: {
    format: "zstd",
    async *unpack(bytes) {
      const { Decompress } = await import("fzstd");
      const blocks: Uint8Array[] = [];
      const decoder = new Decompress((block) => blocks.push(block.slice()));
      for await (const chunk of bytes) {
        // In small portions, since each is unpacked whole.
        for (let at = 0; at < chunk.length; at += 4096) {
          decoder.push(chunk.subarray(at, at + 4096));
          yield* blocks.splice(0);
        }
      }
      decoder.push(new Uint8Array(), true);
      yield* blocks;
    },
  },
};

export const COMPRESSED: RegExp = new RegExp(`\\.(${Object.keys(UNPACKERS).join("|")})$`, "i");

/** Unpacks bytes as the ending of their file's name says. */
export async function* decompress(name: string, bytes: Bytes): Bytes {
  const unpacker = UNPACKERS[COMPRESSED.exec(name.replace(/\.tgz$/i, ".gz"))?.[1].toLowerCase() ?? ""];
  if (!unpacker) return yield* bytes;
  try {
    yield* unpacker.unpack(bytes);
  } catch (error) {
    const isExplained = typeof (error as NodeJS.ErrnoException).code === "string";
    throw isExplained ? error : new Error(`the ${unpacker.format} file is damaged or cut short`);
  }
}
