import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint, InputError, isBlank, joinLines, mapValues, plural } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import { OverlapIndex } from "../overlap.ts";
import { type CorpusSettings, isHoldOut, type Part, SIDES, TEST_SETS, type TestSet } from "../settings.ts";
import type { DownloadWatcher } from "../sources/download.ts";
import { type Corpus, type CorpusPair, openCorpus, type PairFilter } from "../sources/open.ts";
import { fetchFile } from "../sources/public.ts";
import { readSide } from "../sources/side.ts";
import { canonical, type Spelling, spellingOf } from "../text/spelling.ts";
import { DICTIONARIES, hasUnspacedScript, normalize } from "../text/words.ts";
import { type DropReason, describeDrops } from "./clean.ts";
import { appendPairs, corpusFile, LETTERS_FILE } from "./files.ts";
import { SeenSentences } from "./further-sets.ts";
import { inspect, type PartReport } from "./inspect.ts";
import { type Survey, surveyCorpus } from "./survey.ts";
import { drawTestSets, readTestSet } from "./test-sets.ts";

export interface CorpusFacts {
  /** Of each part, and of each further test set as it was given. */
  pairs: Record<Part | string, number>;
  /** Of training text, on both sides together. */
  characters: number;
  monolingualLines: number;
  references: Record<string, number>;
  /** How each set's references were spelt, unless in NFC. The folder has all text in its canonical spelling. */
  spellings: Record<string, Spelling | undefined>;
  /** What was at hand to find words, if the text has a script that needs dictionaries. */
  dictionaries?: string;
  /** For each further test set, the positions of the sentences that training text has too. */
  seen?: Record<string, number[]>;
  dropped: Partial<Record<DropReason, number>>;
  checks: PartReport[];
}

type Verdicts = (DropReason | undefined)[];

/**
 * Checks, cleans and splits a corpus into `folder`. Only training pairs are ever removed;
 * `dropped.tsv` lists them by line. Training text is streamed, so it is never all in memory.
 */
export async function prepareCorpus(
  settings: CorpusSettings,
  folder: string,
  watcher: DownloadWatcher = {},
): Promise<CorpusFacts> {
  const heldOut: Record<TestSet, Pair[]> = { dev: [], test: [] };
  const overlaps = new OverlapIndex(settings);
  const checks: PartReport[] = [];
  const hold = (set: TestSet, pair: Pair): void => {
    heldOut[set].push(pair);
    overlaps.add(set, pair);
  };
  const corpus = await openCorpus(settings.train ?? [], settings, watcher);
  for (const set of TEST_SETS.toReversed()) {
    const input = settings[set];
    if (input === undefined || isHoldOut(input)) continue;
    const given = await openCorpus(input, settings, watcher);
    const pairs = await readTestSet(given);
    checks.unshift(...(await inspect(given, set, settings, { test: heldOut.test })).reports);
    for (const pair of pairs) hold(set, pair);
  }
  const further: Record<string, Pair[]> = {};
  for (const [name, input] of Object.entries(settings.tests ?? {})) {
    const given = await openCorpus(input, settings, watcher);
    further[name] = await readTestSet(given);
    checks.push(...(await inspect(given, name, settings, {})).reports);
  }
  const { reports, isFaulty } = await inspect(corpus, "train", settings, heldOut);
  const train: Corpus = { ...corpus, read: () => corpus.read(isFaulty) };
  const survey = await surveyCorpus(train, settings);
  const taken = await drawTestSets(settings, train, survey, overlaps);
  for (const { set, pair } of taken.values()) hold(set, pair);

  const verdicts: Verdicts = survey.faults.map((fault, i) => {
    if (taken.has(i)) return "heldOut";
    return fault ?? (overlaps.has(survey.source[i], survey.target[i]) ? "normalisedOverlap" : undefined);
  });
  // Before the cut to size, and whatever the filters say, so that all cells leave out the same.
  const seen = new SeenSentences(settings, Object.values(further).flat());
  for (const [i, verdict] of verdicts.entries())
    if (verdict !== "heldOut" && verdict !== "empty" && !overlaps.has(survey.source[i], survey.target[i]))
      for (const side of SIDES) seen.note(side, survey[side][i]);
  cutToSize(settings, survey, verdicts);
  const { kept, characters, dropped, unspaced } = await writeTraining(
    corpus,
    isFaulty,
    verdicts,
    overlaps,
    folder,
    settings.reverse,
  );
  if (settings.train && kept < (settings.size === "all" ? 1 : settings.size)) {
    const left =
      settings.size === "all" ? "no pair is left" : `corpus.size is ${settings.size}, but only ${kept} are left`;
    const why = describeDrops(dropped);
    throw new InputError(
      `${corpus.name}: of ${plural(verdicts.length + (dropped.faulty ?? 0), "pair")}, ${left} to train on${why && ` (${why})`}.`,
    );
  }
  const sets = { ...heldOut, ...further };
  const hasUnspaced =
    unspaced ||
    Object.values(sets)
      .flat()
      .some(({ source, target }) => hasUnspacedScript(source + target));
  if (settings.letters) writeFileSync(join(folder, LETTERS_FILE), [...new Set(settings.letters)].sort().join(""));
  return {
    pairs: { train: kept, ...mapValues(sets, ({ length }) => length) },
    characters,
    monolingualLines: await writeMonolingual(settings, overlaps, seen, folder, watcher),
    references: mapValues(sets, (pairs, name) => appendPairs(folder, name, pairs, settings.reverse)),
    spellings: mapValues(sets, (pairs) =>
      spellingOf(pairs.map((pair) => (settings.reverse ? pair.source : pair.target))),
    ),
    dictionaries: hasUnspaced ? DICTIONARIES : undefined,
    seen: settings.tests && mapValues(further, (pairs) => seen.among(pairs)),
    dropped,
    checks: [...reports, ...checks],
  };
}

/** Keeps the pairs of lowest rank, so that every size holds all smaller ones. */
function cutToSize({ size }: CorpusSettings, { ranks }: Survey, verdicts: Verdicts): void {
  if (size === "all") return;
  const kept = [...verdicts.keys()].filter((i) => !verdicts[i]).sort((a, b) => ranks[a] - ranks[b]);
  for (const i of kept.slice(size)) verdicts[i] = "beyondSize";
}

/** What is left of a weight over a whole number is the chance of one more copy, which the pair's own text decides. */
function repeatByWeight(pair: CorpusPair): CorpusPair | CorpusPair[] {
  const { weight } = pair.bitext;
  return weight === undefined
    ? pair
    : Array(Math.floor(weight + (fingerprint(pair.source + pair.target) % 1000) / 1000)).fill(pair);
}

async function writeTraining(
  corpus: Corpus,
  isFaulty: PairFilter,
  verdicts: Verdicts,
  overlaps: OverlapIndex,
  folder: string,
  reverse: boolean,
): Promise<Pick<CorpusFacts, "characters" | "dropped"> & { kept: number; unspaced: boolean }> {
  const totals = { kept: 0, characters: 0, unspaced: false, dropped: {} as CorpusFacts["dropped"] };
  const log = join(folder, "dropped.tsv");
  writeFileSync(log, "file\tline\treason\tsame as\n");
  const notes: string[] = [];
  function drop({ bitext, line }: CorpusPair, reason: DropReason, sameAs = ""): void {
    totals.dropped[reason] = (totals.dropped[reason] ?? 0) + 1;
    if (reason !== "beyondSize") notes.push([corpus.bitexts.indexOf(bitext) + 1, line, reason, sameAs].join("\t"));
  }

  appendPairs(folder, "train", [], reverse);
  let position = 0;
  for await (const pairs of corpus.read(isFaulty, (pair) => drop(pair, "faulty"))) {
    const kept = pairs.filter((pair) => {
      const verdict = verdicts[position++];
      const overlap = verdict === "normalisedOverlap" ? overlaps.explain(pair) : undefined;
      if (verdict) drop(pair, overlap?.exact ? "exactOverlap" : verdict, overlap && `${overlap.set}:${overlap.line}`);
      return !verdict;
    });
    const repeated = kept.flatMap(repeatByWeight);
    appendPairs(folder, "train", repeated, reverse);
    appendFileSync(log, joinLines(notes.splice(0)));
    totals.kept += kept.length;
    for (const { source, target } of repeated) {
      totals.characters += source.length + target.length;
      totals.unspaced ||= hasUnspacedScript(source) || hasUnspacedScript(target);
    }
  }
  return totals;
}

/** Leaves out dev and test sentences, as training text does. Returns the number of lines. */
async function writeMonolingual(
  settings: CorpusSettings,
  overlaps: OverlapIndex,
  seen: SeenSentences,
  folder: string,
  watcher: DownloadWatcher,
): Promise<number> {
  let count = 0;
  for (const [i, side] of SIDES.entries()) {
    const path = corpusFile(folder, "monolingual", SIDES[settings.reverse ? 1 - i : i]);
    writeFileSync(path, "");
    for (const file of [settings.monolingual?.[side] ?? []].flat()) {
      for await (const lines of readSide(await fetchFile(file, settings[side], watcher), side, settings)) {
        const kept = lines.map(canonical).filter((text) => !isBlank(text) && !overlaps.hasSentence(side, text));
        appendFileSync(path, joinLines(kept));
        count += kept.length;
        if (settings.tests) for (const text of kept) seen.note(side, fingerprint(normalize(text, settings[side])));
      }
    }
  }
  return count;
}
