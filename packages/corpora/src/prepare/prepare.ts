import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { detach, InputError, isBlank, joinLines, plural } from "@morphgrid/common";
import { type DropReason, describeDrops } from "./clean.ts";
import { drawHeldOut } from "./hold-out.ts";
import { OverlapIndex } from "./overlap.ts";
import { describeInput, type Pair, readPairs } from "./pairs.ts";
import {
  type CorpusSettings,
  isHoldOut,
  type PairInput,
  type Part,
  type Side,
  TEST_SETS,
  type TestSet,
} from "./settings.ts";
import { type Survey, surveyCorpus } from "./survey.ts";

export interface CorpusFacts {
  /** Pairs in the training file. */
  read: number;
  pairs: Record<Part, number>;
  /** Of training text, on both sides together. */
  characters: number;
  references: Record<TestSet, number>;
  dropped: Partial<Record<DropReason, number>>;
}

/** A prepared corpus is a folder of line-aligned files, such as `train.source` and `test.target2`. */
export function corpusFile(folder: string, part: Part, side: Side, reference = 1): string {
  return join(folder, `${part}.${side}${reference > 1 ? reference : ""}`);
}

/**
 * Cleans and splits a corpus into `folder`. Only training pairs are ever removed; `dropped.tsv`
 * lists them by line. The training file is streamed, so its text is never all in memory.
 */
export async function prepareCorpus(settings: CorpusSettings, folder: string): Promise<CorpusFacts> {
  const survey = await surveyCorpus(settings);
  const { heldOut, overlaps, taken } = await gatherTestSets(settings, survey);
  const verdicts = survey.faults.map((fault, i): DropReason | undefined => {
    if (taken.has(i)) return "heldOut";
    return fault ?? (overlaps.has(survey.source[i], survey.target[i]) ? "normalisedOverlap" : undefined);
  });
  cutToSize(settings, survey, verdicts);

  const facts: CorpusFacts = {
    read: verdicts.length,
    pairs: { train: 0, dev: heldOut.dev.length, test: heldOut.test.length },
    characters: 0,
    references: { dev: 0, test: 0 },
    dropped: {},
  };
  for (const set of TEST_SETS) facts.references[set] = appendPairs(folder, set, heldOut[set], settings.reverse);

  const log = join(folder, "dropped.tsv");
  writeFileSync(log, "line\treason\tsame as\n");
  let index = 0;
  for await (const pairs of readPairs(settings.train, settings)) {
    const notes: string[] = [];
    const kept = pairs.filter((pair) => {
      const verdict = verdicts[index++];
      if (!verdict) return true;
      const overlap = verdict === "normalisedOverlap" ? overlaps.explain(pair) : undefined;
      const reason = overlap?.exact ? "exactOverlap" : verdict;
      facts.dropped[reason] = (facts.dropped[reason] ?? 0) + 1;
      if (reason !== "beyondSize")
        notes.push(`${pair.line}\t${reason}\t${overlap ? `${overlap.set}:${overlap.line}` : ""}`);
      return false;
    });
    appendPairs(folder, "train", kept, settings.reverse);
    appendFileSync(log, joinLines(notes));
    facts.pairs.train += kept.length;
    for (const pair of kept) facts.characters += pair.source.length + pair.target.length;
  }
  const wanted = settings.size === "all" ? 1 : settings.size;
  if (facts.pairs.train < wanted) {
    const left =
      settings.size === "all" ? "no pair is left" : `corpus.size is ${wanted}, but only ${facts.pairs.train} are left`;
    const why = describeDrops(facts.dropped);
    throw new InputError(
      `${describeInput(settings.train)}: of ${plural(facts.read, "pair")}, ${left} to train on${why && ` (${why})`}.`,
    );
  }
  return facts;
}

interface TestSets {
  heldOut: Record<TestSet, Pair[]>;
  overlaps: OverlapIndex;
  /** Positions in the training file of the pairs that were drawn from it. */
  taken: Map<number, TestSet>;
}

async function gatherTestSets(settings: CorpusSettings, survey: Survey): Promise<TestSets> {
  const sets: TestSets = { heldOut: { dev: [], test: [] }, overlaps: new OverlapIndex(settings), taken: new Map() };
  const add = (set: TestSet, pair: Pair): void => {
    sets.heldOut[set].push(pair);
    sets.overlaps.add(set, pair);
  };
  const draws: { set: TestSet; size: number }[] = [];
  // The test set is drawn first, so that it stays the same when the dev set changes.
  for (const set of TEST_SETS.toReversed()) {
    const input = settings[set];
    if (isHoldOut(input)) draws.push({ set, size: input.holdOut });
    else for (const pair of await readTestSet(input, settings)) add(set, pair);
  }
  if (draws.length === 0) return sets;

  // Length filters play no part, so that cells which clean differently share a test set.
  const candidates = [...survey.ranks.keys()].filter(
    (i) => survey.faults[i] !== "empty" && !sets.overlaps.has(survey.source[i], survey.target[i]),
  );
  const drawn = drawHeldOut(
    survey,
    candidates,
    draws.map(({ size }) => size),
  );
  for (const [i, { set, size }] of draws.entries()) {
    if (drawn[i].length < size) {
      throw new InputError(
        `${describeInput(settings.train)}: cannot hold out ${plural(size, `${set} pair`)}; only ${drawn[i].length} are to be had.`,
      );
    }
    for (const index of drawn[i]) sets.taken.set(index, set);
  }
  let index = 0;
  for await (const pairs of readPairs(settings.train, settings)) {
    for (const { line, source, target } of pairs) {
      const set = sets.taken.get(index++);
      if (set) add(set, { line, source: detach(source), target: detach(target) });
    }
  }
  return sets;
}

async function readTestSet(input: PairInput, settings: CorpusSettings): Promise<Pair[]> {
  const batches: Pair[][] = [];
  for await (const pairs of readPairs(input, settings)) batches.push(pairs);
  const pairs = batches.flat();
  if (pairs.every((pair) => isBlank(pair.source) || isBlank(pair.target))) {
    throw new InputError(`${describeInput(input)}: holds no sentence pairs.`);
  }
  return pairs.slice(0, pairs.findLastIndex((pair) => !isBlank(pair.source + pair.target)) + 1);
}

/** Keeps the pairs of lowest rank, so that every size holds all smaller ones. */
function cutToSize({ size }: CorpusSettings, { ranks }: Survey, verdicts: (DropReason | undefined)[]): void {
  if (size === "all") return;
  const kept = [...verdicts.keys()].filter((i) => !verdicts[i]).sort((a, b) => ranks[a] - ranks[b]);
  for (const i of kept.slice(size)) verdicts[i] = "beyondSize";
}

/** Returns the number of references written. */
function appendPairs(folder: string, part: Part, pairs: readonly Pair[], reverse: boolean): number {
  const rows = pairs.map(({ source, target, alternatives = [] }) =>
    reverse ? [target, source] : [source, target, ...alternatives],
  );
  const references = (rows[0]?.length ?? 2) - 1;
  for (let column = 0; column <= references; column++) {
    const path = column === 0 ? corpusFile(folder, part, "source") : corpusFile(folder, part, "target", column);
    appendFileSync(path, joinLines(rows.map((row) => row[column])));
  }
  return references;
}
