import { InputError, IntList, isBlank, mapValues } from "@morphgrid/common";
import { languageName } from "../languages.ts";
import { SIDES, type Side, TEST_SETS } from "../settings.ts";
import type { Bitext } from "../sources/open.ts";
import { canonical, normalFormOf } from "../text/spelling.ts";
import { tokenizerFor } from "../text/words.ts";
import type { Finding } from "./finding.ts";
import { BlockSampler, foreignFindings, identifyBlocks } from "./language.ts";
import { LetterFinder } from "./letters.ts";
import { Lexicon, type SideStatistics } from "./lexicon.ts";
import { type HeldOut, PairFaults } from "./pair-faults.ts";
import { findShifts } from "./shifts.ts";
import { Sketches } from "./sketch.ts";
import { findSwaps } from "./swaps.ts";
import { TextFaults } from "./text-faults.ts";
import { describeUnseen } from "./unseen.ts";

export const MAX_PAIRS = 10_000_000;

export interface CheckReport extends Record<Side, SideStatistics> {
  /** Those with text on both sides. */
  pairs: number;
  findings: Finding[];
}

/** Reads a bitext once, and reports what is wrong with it, gravest first. */
export async function checkBitext(
  bitext: Bitext,
  heldOut: HeldOut = {},
  { letters, isTraining = true }: { letters?: string; isTraining?: boolean } = {},
): Promise<CheckReport> {
  const tokenize = tokenizerFor(letters);
  const { languages } = bitext;
  const sides = mapValues(languages, (language, side) => ({
    lexicon: new Lexicon(language, tokenize),
    signs: new LetterFinder(),
    sketches: new Sketches(),
    faults: new TextFaults(side),
  }));
  const faults = new PairFaults(bitext, heldOut);
  const sampler = new BlockSampler();
  const lines = new IntList();
  for await (const pairs of bitext.read(() => faults.untranslated++)) {
    for (const pair of pairs) {
      faults.add(pair);
      // A line that is blank on one side only is how a shift often starts, so it keeps its place.
      if (isBlank(pair.source) && isBlank(pair.target)) continue;
      sampler.add(pair, lines.length);
      lines.push(pair.line);
      for (const side of SIDES) {
        const text = canonical(pair[side]);
        const sentence = tokenize(text);
        sides[side].sketches.add(text.length, sides[side].lexicon.add(sentence));
        sides[side].signs.add(sentence);
        sides[side].faults.add(pair[side], pair.line);
      }
    }
    if (lines.length > MAX_PAIRS) throw new InputError(`${bitext.name}: over the limit of 10 million pairs.`);
  }

  const lineOf = (position: number): number => lines.get(position);
  const stretch = (kind: Finding["kind"], first: number, last: number, message: string): Finding => ({
    kind,
    severity: "error",
    from: lineOf(first),
    to: lineOf(last),
    count: last - first + 1,
    message,
  });
  const [source, target] = [sides.source.sketches, sides.target.sketches];
  const verdicts = await identifyBlocks(sampler.blocks, languages);
  const swaps = findSwaps(source, target, sampler.blocks, verdicts.swapped);
  const swapMessage = `the source is in ${languageName(languages.target)} and the target in ${languageName(languages.source)}`;
  const outsideSwaps = ({ from, to }: Finding): boolean =>
    !swaps.some(([first, last]) => lineOf(first) <= to && from <= lineOf(last));
  const tested = (side: Side): string[] => TEST_SETS.flatMap((set) => heldOut[set] ?? []).map((pair) => pair[side]);
  function aboutAll(side: Side): Finding[] {
    const { lexicon, signs, faults } = sides[side];
    const [further, testedForm] = [signs.letters(), normalFormOf(tested(side))];
    const messages: Partial<Record<Finding["kind"], string | false>> = {
      letters:
        further &&
        `words are cut at ${[...further].join(" ")}; if the language has that as a letter, set corpus.letters (or --letters) to ${JSON.stringify((letters ?? "") + further)}`,
      unseen: isTraining && describeUnseen(lexicon.wordsOf(tested(side)), lexicon.characters(), languages[side]),
      normalisation:
        isTraining &&
        faults.form &&
        testedForm &&
        faults.form !== testedForm &&
        `training is in ${faults.form}, and dev or test in ${testedForm}; experiments read both alike, but other programs may not`,
    };
    return Object.entries(messages).flatMap(([kind, message]) =>
      message && lines.length > 0
        ? {
            ...stretch(kind as Finding["kind"], 0, lines.length - 1, `in the ${side}, ${message}`),
            severity: "warning" as const,
          }
        : [],
    );
  }
  const findings = [
    ...findShifts(source, target).map(({ first, last, description }) =>
      stretch("misaligned", first, last, description),
    ),
    ...swaps.map(([first, last]) => stretch("swapped", first, last, swapMessage)),
    ...foreignFindings(sampler.blocks, verdicts, languages, lineOf).filter(outsideSwaps),
    ...SIDES.flatMap((side) => [...aboutAll(side), ...sides[side].faults.findings()]),
    ...faults.findings(),
  ];
  const order = ["error", "warning", "info"];
  return {
    pairs: faults.pairs,
    findings: findings.sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity)),
    ...mapValues(sides, ({ lexicon }, side) => lexicon.statistics(tested(side))),
  };
}
