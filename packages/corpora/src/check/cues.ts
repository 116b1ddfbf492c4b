import { IntList } from "@morphgrid/common";
import { type Sketches, STEMS } from "./sketch.ts";

/** For each source stem, the target stem that it predicts, with the log odds that its presence or absence gives. */
export interface Cues {
  predicted: Int32Array;
  present: Float32Array;
  absent: Float32Array;
}

const MAX_SAMPLE = 60_000;
/** A pair must be seen this often, or a misaligned corpus could teach its own mistakes. */
const MIN_TOGETHER = 4;
const MIN_DICE = 0.15;
/** How often a name or number is taken to carry over, before anything is learnt. */
const CARRY_OVER = 0.3;

/** Stems that look alike in both languages, and are rare enough to tell sentences apart. */
export function sharedStems(source: Sketches, target: Sketches): Cues {
  const cues = {
    predicted: new Int32Array(STEMS).fill(-1),
    present: new Float32Array(STEMS),
    absent: new Float32Array(STEMS),
  };
  for (let stem = 0; stem < STEMS; stem++) {
    const [here, there] = [source.frequencies[stem], target.frequencies[stem]];
    if (there > 0 && here <= 2 * there && there <= 2 * here) setCue(cues, stem, stem, CARRY_OVER, there / target.count);
  }
  return cues;
}

function setCue(cues: Cues, stem: number, predicted: number, chance: number, baseRate: number): void {
  // Neighbouring sentences share their topic, so no word is as rare nearby as it is overall.
  const nearby = baseRate + 0.01;
  if (chance <= nearby) return;
  cues.predicted[stem] = predicted;
  cues.present[stem] = Math.log(chance / nearby);
  cues.absent[stem] = Math.log((1 - chance) / (1 - nearby));
}

/** Learns a small bilingual lexicon from the corpus itself. `partners` gives each target line's source line, or -1. */
export function learnCues(source: Sketches, target: Sketches, partners: Int32Array): Cues {
  const cues = sharedStems(source, target);
  const step = Math.ceil(partners.length / MAX_SAMPLE);
  const linesWith = new Map<number, number[]>();
  const targetCounts = new Int32Array(STEMS);
  let sampled = 0;
  for (let line = 0; line < partners.length; line += step) {
    if (partners[line] < 0) continue;
    sampled++;
    for (const stem of target.stemsOf(line)) targetCounts[stem]++;
    for (const stem of source.stemsOf(partners[line])) linesWith.get(stem)?.push(line) ?? linesWith.set(stem, [line]);
  }
  const together = new Int32Array(STEMS);
  const touched = new IntList();
  for (const [stem, lines] of linesWith) {
    if (lines.length < MIN_TOGETHER) continue;
    touched.length = 0;
    for (const line of lines)
      for (const other of target.stemsOf(line)) if (together[other]++ === 0) touched.push(other);
    let best = { other: -1, dice: MIN_DICE, count: 0 };
    for (const other of touched.view()) {
      const count = together[other];
      together[other] = 0;
      const dice = (2 * count) / (lines.length + targetCounts[other]);
      // What two common words share by chance says nothing.
      const telling = count >= MIN_TOGETHER && count > (3 * lines.length * targetCounts[other]) / sampled;
      if (telling && dice > best.dice) best = { other, dice, count };
    }
    if (best.other >= 0)
      setCue(
        cues,
        stem,
        best.other,
        Math.min(0.9, (best.count - 1) / lines.length),
        targetCounts[best.other] / sampled,
      );
  }
  return cues;
}
