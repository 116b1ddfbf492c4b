import { plural } from "@morphgrid/common";
import { type Cues, learnCues, sharedStems } from "./cues.ts";
import { Evidence, OFFSETS, REACH } from "./evidence.ts";
import type { Sketches } from "./sketch.ts";
import { labelLines, runsOf } from "./stretches.ts";

/** States 0 to 2 × REACH are offsets. In this one, no nearby line is the translation. */
const UNRELATED = OFFSETS;
/** In nats. A stretch pays it twice, so it takes a dozen or more telling lines. */
const SWITCH_COST = 14;
/** The share of pairs that may be bad even where the lines are in step. */
const NOISE = 0.1;
/** What "unrelated" pays on each line, so that it does not win where there is simply nothing to go by. */
const UNRELATED_COST = 0.1;
/** Words and short labels tell too little by their lengths. */
const MIN_UNRELATED_LENGTH = 15;
/** By chance a line outdoes half of its neighbours; a translation does far better. */
const MAX_UNRELATED_RANK = 0.6;

/** Positions count the pairs that have text. */
export interface Shift {
  first: number;
  last: number;
  description: string;
}

function label(evidence: Evidence, cues: Cues, count: number): { states: Uint8Array; ranks: Uint8Array } {
  const odds = new Float64Array(OFFSETS);
  const ranks = new Uint8Array(count);
  const states = labelLines(count, { states: OFFSETS + 1, normal: REACH, switchCost: SWITCH_COST }, (line, into) => {
    evidence.weigh(line, cues, odds);
    for (let k = 0; k < OFFSETS; k++) {
      into[k] = Math.log(NOISE + (1 - NOISE) * odds[k]);
      if (odds[k] < odds[REACH]) ranks[line]++;
    }
    into[UNRELATED] = -UNRELATED_COST;
  });
  return { states, ranks };
}

function describe(states: Uint8Array): string {
  const counts = new Int32Array(OFFSETS + 1);
  for (const state of states) counts[state]++;
  const usual = counts.indexOf(Math.max(...counts));
  if (usual === UNRELATED) return `the sides are not translations of each other, or are over ${REACH} lines apart`;
  const offset = usual - REACH;
  const mostly = counts[usual] < 0.9 * states.length ? "mostly " : "";
  return `translations stand ${mostly}${plural(Math.abs(offset), "line")} ${offset > 0 ? "above" : "below"} their sources`;
}

/**
 * Finds stretches in which target lines translate other source lines than their own. A hidden
 * Markov model tracks the offset: first by lengths, names and numbers, then again with a lexicon
 * learnt from the pairs that the first pass found.
 */
export function findShifts(source: Sketches, target: Sketches): Shift[] {
  const { count } = target;
  const evidence = new Evidence(source, target);
  const partners = new Int32Array(label(evidence, sharedStems(source, target), count).states).map((state, line) => {
    const partner = line + state - REACH;
    return state === UNRELATED || partner >= count ? -1 : partner;
  });
  evidence.calibrate(partners);
  const { states, ranks } = label(evidence, learnCues(source, target, partners), count);

  const average = (values: Uint8Array | Int32Array, first: number, last: number): number =>
    (values as Int32Array).subarray(first, last + 1).reduce((total, value) => total + value, 0) / (last - first + 1);
  for (const [first, last] of runsOf(count, (line) => states[line] === UNRELATED)) {
    const long =
      Math.max(...[source, target].map((side) => average(side.lengths.view(), first, last))) >= MIN_UNRELATED_LENGTH;
    if (!long || average(ranks, first, last) > MAX_UNRELATED_RANK * (OFFSETS - 1)) states.fill(REACH, first, last + 1);
  }
  return runsOf(count, (line) => states[line] !== REACH).map(([first, last]) => ({
    first,
    last,
    description: describe(states.subarray(first, last + 1)),
  }));
}
