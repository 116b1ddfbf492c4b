import { withOnlyMember } from "@morphgrid/common";
import { formatOf, PAIR_FORMATS, readSentences } from "../formats/formats.ts";
import type { Languages } from "../languages.ts";
import type { Side } from "../settings.ts";
import { openCorpus } from "./open.ts";

/** One language's sentences, from a file of that language or from a file of pairs. */
export async function* readSide(given: string, side: Side, languages: Languages): AsyncGenerator<string[]> {
  const path = await withOnlyMember(given);
  if (!(formatOf(path) in PAIR_FORMATS)) return yield* readSentences(path);
  for await (const pairs of (await openCorpus(path, languages)).read()) yield pairs.map((pair) => pair[side]);
}
