import { describeError, InputError, readWhole } from "@morphgrid/common";
import type { Pair, ReadOptions } from "./reader.ts";
import { type Item, pairsOfRecords } from "./records.ts";

/** Hugging Face cuts its data sets into files of a quarter of this. */
const MAX_BYTES = 2e9;

async function* rowsOf(path: string): AsyncGenerator<Item[]> {
  const { parquetMetadata, parquetReadObjects } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const bytes = await readWhole(path, MAX_BYTES);
  const file = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length) as ArrayBuffer;
  try {
    const metadata = parquetMetadata(file);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
      yield rows.map((record, i) => ({ line: rowStart + i + 1, record }));
      rowStart = rowEnd;
    }
  } catch (error) {
    throw new InputError(`${path}: not a whole Parquet file (${describeError(error)}).`);
  }
}

export function readParquet(path: string, options: ReadOptions): AsyncGenerator<Pair[]> {
  return pairsOfRecords(path, rowsOf(path), options);
}
