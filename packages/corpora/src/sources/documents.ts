import { InputError, isBlank, plural } from "@morphgrid/common";
import { formatOf, readSentences } from "../formats/formats.ts";
import type { Pair } from "../formats/reader.ts";
import { readSgml } from "../formats/sgml.ts";

async function readIds(path: string): Promise<string[]> {
  const batches: string[][] = [];
  if (formatOf(path) === "sgml")
    for await (const segments of readSgml(path)) batches.push(segments.map(({ document = "" }) => document));
  else for await (const lines of readSentences(path)) batches.push(lines.map((line) => line.trim()));
  return batches.flat();
}

/** Gives each pair its document, from a file with one id a line or from WMT's SGML. A blank line is a document of its own. */
export async function* inDocuments(
  batches: AsyncGenerator<Pair[]>,
  path: string,
  corpus: string,
): AsyncGenerator<Pair[]> {
  const ids = await readIds(path);
  let [position, lastWithText] = [0, 0];
  for await (const pairs of batches)
    yield pairs.map((pair) => {
      const document = ids[position++];
      if (!isBlank(pair.source + pair.target)) lastWithText = position;
      return document ? { ...pair, document } : pair;
    });
  if (ids.length < lastWithText || ids.slice(position).some(Boolean))
    throw new InputError(
      `${path} must name the document of each sentence, but has ${plural(ids.length, "line")}, and ${corpus} has ${plural(position, "pair")}.`,
    );
}
