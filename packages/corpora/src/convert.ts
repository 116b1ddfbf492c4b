import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, isBlank, joinLines } from "@morphgrid/common";
import { SIDES, type Side } from "./settings.ts";
import type { Corpus } from "./sources/open.ts";

/** Writes a corpus as two line-aligned files, both whole or neither. Returns the number of lines. */
export async function writeAligned(corpus: Corpus, paths: Record<Side, string>, overwrite = false): Promise<number> {
  if (paths.source === paths.target) throw new InputError(`Both sides would be written to ${paths.source}.`);
  const taken = SIDES.map((side) => paths[side]).find((path) => existsSync(path));
  if (taken && !overwrite) throw new InputError(`${taken} is there already. Choose another --out, or add --force.`);
  const partial = (side: Side): string => `${paths[side]}.${suffix}`;
  const suffix = `${randomUUID()}.partial`;
  let count = 0;
  try {
    mkdirSync(dirname(paths.source), { recursive: true });
    for (const side of SIDES) writeFileSync(partial(side), "");
    for await (const batch of corpus.read()) {
      const pairs = batch.filter((pair) => pair.bitext.lineAligned || !isBlank(pair.source + pair.target));
      for (const side of SIDES) appendFileSync(partial(side), joinLines(pairs.map((pair) => pair[side])));
      count += pairs.length;
    }
    if (count === 0) throw new InputError(`${corpus.name}: holds no sentence pairs.`);
    for (const side of SIDES) renameSync(partial(side), paths[side]);
    return count;
  } finally {
    for (const side of SIDES) rmSync(partial(side), { force: true });
  }
}
