import type { Block } from "./language.ts";
import { type Sketches, STEMS } from "./sketch.ts";
import { labelLines, runsOf } from "./stretches.ts";

const SWITCH_COST = 12;
/** In nats, so that one quotation in the other language is no stretch. */
const MAX_LINE_EVIDENCE = 5;

/**
 * The stretches whose sides have changed places, to the line. `swapped` says which blocks a language
 * identifier takes to be so; from those, the corpus's own stems tell its two languages apart.
 */
export function findSwaps(
  source: Sketches,
  target: Sketches,
  blocks: readonly Block[],
  swapped: readonly (boolean | undefined)[],
): [number, number][] {
  const { count } = source;
  // Blocks too short to judge say nothing, so they must not outvote a corpus that is swapped throughout.
  const votes = (vote: boolean): number => swapped.filter((each) => each === vote).length;
  const mostly = votes(true) > votes(false);
  const counts = [new Float32Array(STEMS), new Float32Array(STEMS)];
  for (const [i, { first, last }] of blocks.entries()) {
    const [inSource, inTarget] = (swapped[i] ?? mostly) ? [target, source] : [source, target];
    for (let line = first; line <= last; line++) {
      for (const stem of inSource.stemsOf(line)) counts[0][stem]++;
      for (const stem of inTarget.stemsOf(line)) counts[1][stem]++;
    }
  }
  const sourceOdds = counts[0].map((value, stem) => Math.log((value + 2) / (counts[1][stem] + 2)));
  const states = labelLines(count, { states: 2, normal: Number(mostly), switchCost: SWITCH_COST }, (line, into) => {
    let odds = 0;
    for (const stem of target.stemsOf(line)) odds += sourceOdds[stem];
    for (const stem of source.stemsOf(line)) odds -= sourceOdds[stem];
    into[0] = 0;
    into[1] = Math.max(-MAX_LINE_EVIDENCE, Math.min(MAX_LINE_EVIDENCE, odds));
  });
  return runsOf(count, (line) => states[line] === 1);
}
