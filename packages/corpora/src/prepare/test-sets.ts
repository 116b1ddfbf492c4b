import { detach, InputError, isBlank, plural } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import type { OverlapIndex } from "../overlap.ts";
import { type CorpusSettings, isHoldOut, TEST_SETS, type TestSet } from "../settings.ts";
import type { Corpus } from "../sources/open.ts";
import { drawHeldOut } from "./hold-out.ts";
import type { Survey } from "./survey.ts";

/** Every run translates them, so more is a mistake, such as the training file under `test`. */
const MAX_TEST_PAIRS = 200_000;

export async function readTestSet(corpus: Corpus): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for await (const batch of corpus.read()) {
    for (const pair of batch) {
      // Two files may use one id.
      pair.document &&= `${corpus.bitexts.indexOf(pair.bitext)} ${pair.document}`;
      if (pair.bitext.lineAligned || !isBlank(pair.source + pair.target)) pairs.push(pair);
    }
    if (pairs.length > MAX_TEST_PAIRS)
      throw new InputError(`${corpus.name}: a dev or test set may have at most 200,000 pairs.`);
  }
  if (pairs.every((pair) => isBlank(pair.source) || isBlank(pair.target)))
    throw new InputError(`${corpus.name}: holds no sentence pairs.`);
  return pairs.slice(0, pairs.findLastIndex((pair) => !isBlank(pair.source + pair.target)) + 1);
}

/** Draws the sets that say `holdOut`. Gives their pairs by position in the training corpus. */
export async function drawTestSets(
  settings: CorpusSettings,
  train: Pick<Corpus, "name" | "read">,
  survey: Survey,
  given: OverlapIndex,
): Promise<Map<number, { set: TestSet; pair: Pair }>> {
  // The test set is drawn first, so that it stays the same when the dev set's size changes.
  const draws = TEST_SETS.toReversed().flatMap((set) => {
    const input = settings[set];
    return isHoldOut(input) ? [{ set, size: input.holdOut }] : [];
  });
  const taken = new Map<number, { set: TestSet; pair: Pair }>();
  if (draws.length === 0) return taken;

  // Length filters play no part, so that cells which clean differently share a test set.
  const candidates = [...survey.ranks.keys()].filter(
    (i) => survey.faults[i] !== "empty" && !given.has(survey.source[i], survey.target[i]),
  );
  const drawn = drawHeldOut(
    survey,
    candidates,
    draws.map(({ size }) => size),
  );
  const sets = new Map<number, TestSet>();
  for (const [i, { set, size }] of draws.entries()) {
    if (drawn[i].length < size)
      throw new InputError(
        `${train.name}: cannot hold out ${plural(size, `${set} pair`)}; only ${drawn[i].length} are to be had.`,
      );
    for (const position of drawn[i]) sets.set(position, set);
  }
  let position = 0;
  for await (const pairs of train.read()) {
    for (const { line, source, target } of pairs) {
      const set = sets.get(position++);
      if (set) taken.set(position - 1, { set, pair: { line, source: detach(source), target: detach(target) } });
    }
  }
  return taken;
}
