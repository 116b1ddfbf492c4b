import { COMPRESSED, InputError, readLineBatches, withOnlyMember } from "@morphgrid/common";
import { readConllu } from "./conllu.ts";
import { readJson } from "./json.ts";
import { readParquet } from "./parquet.ts";
import { readPo } from "./po.ts";
import type { PairReader, Segment } from "./reader.ts";
import { readSgml } from "./sgml.ts";
import { readCsv, readTsv } from "./table.ts";
import { readTmx } from "./tmx.ts";
import { readWmtXml } from "./wmt-xml.ts";
import { readWorkbook } from "./workbook.ts";
import { readXliff } from "./xliff.ts";

/** Formats that hold both languages. */
export const PAIR_FORMATS = {
  tsv: readTsv,
  csv: readCsv,
  xlsx: readWorkbook,
  jsonl: readJson,
  parquet: readParquet,
  tmx: readTmx,
  xliff: readXliff,
  po: readPo,
  xml: readWmtXml,
} satisfies Record<string, PairReader>;

/** Formats that hold one, other than plain text. */
export const SEGMENT_FORMATS: Record<string, (path: string) => AsyncGenerator<Segment[]>> = {
  sgml: readSgml,
  conllu: readConllu,
};

export type PairFormat = keyof typeof PAIR_FORMATS;

const ALIASES = new Map(
  Object.entries({ json: "jsonl", ndjson: "jsonl", xlf: "xliff", sdlxliff: "xliff", sgm: "sgml", conll: "conllu" }),
);

/** The format that a file's name says it has. Anything unknown is `text`. */
export function formatOf(path: string): string {
  const ending =
    /\.(\w+)$/.exec(
      path
        .toLowerCase()
        .replace(COMPRESSED, "")
        .replace(/(?<=\.xlsx)#.+/s, ""),
    )?.[1] ?? "";
  const format = ALIASES.get(ending) ?? ending;
  return [...Object.keys(PAIR_FORMATS), ...Object.keys(SEGMENT_FORMATS)].includes(format) ? format : "text";
}

export function pairReaderFor(path: string, format: string = formatOf(path)): PairReader {
  if (format in SEGMENT_FORMATS) throw new InputError(`${path} holds one language. Name a file for each.`);
  return PAIR_FORMATS[(format === "text" ? "tsv" : format) as PairFormat];
}

/** The sentences of a file that holds one language, many at a time. */
export async function* readSentences(given: string): AsyncGenerator<string[]> {
  const path = await withOnlyMember(given);
  const format = formatOf(path);
  if (["tmx", "xliff", "po", "xml", "xlsx", "parquet"].includes(format))
    throw new InputError(`${path} holds two languages, but one is wanted here.`);
  if (!(format in SEGMENT_FORMATS)) return yield* readLineBatches(path);
  for await (const segments of SEGMENT_FORMATS[format](path)) {
    if (segments.length > 0) yield segments.map(({ text }) => text);
  }
}
