import {
  isUniMorph,
  readTaggedTreebank,
  scoreTagger,
  type TaggerScores,
  toUniMorph,
  usesUniMorph,
  wordsOf,
} from "@morphgrid/tagging";
import type { Tagger } from "./apply.ts";

/** Scores on the treebank's own words. If one side uses UniMorph, or if asked, both are converted to it. */
export async function evaluateTagger(
  tagger: Tagger,
  path: string,
  unimorph = false,
): Promise<TaggerScores & { tokensPerSecond: number }> {
  const sentences = (await readTaggedTreebank(path)).map(wordsOf);
  const gold = sentences.flat();
  const given = (await tagger.tag(sentences.map((tokens) => tokens.map(({ form }) => form)))).flat();
  const convert = unimorph || usesUniMorph(tagger.lexicon) || gold.some(isUniMorph);
  const scores = convert ? scoreTagger(gold.map(toUniMorph), given.map(toUniMorph)) : scoreTagger(gold, given);
  return { ...scores, tokensPerSecond: gold.length / tagger.seconds };
}
