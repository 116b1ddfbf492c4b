import { InputError, suggest } from "@morphgrid/common";
import { estimateMean, infer, isTestable, raiseSeeds, seedsToSettle, testDuel, testOf } from "@morphgrid/evaluation";
import type { ExperimentRecord } from "@morphgrid/store";
import { isStillImproving, marginOf, readCells } from "./cells.ts";
import { duelOf, familyAmong, isComparison, isDuel, type Judgement, judge, pairCells, WITHIN_NOISE } from "./judge.ts";
import { meanEffort } from "./runs.ts";
import { checkAxis, type Labels, labelsOf, type Study } from "./study.ts";

export interface Comparison extends Judgement {
  cell: Labels;
  set: string;
  metric: string;
  lowerIsBetter: boolean;
  /** Equal for cells that were scored alike, against the same references. */
  yardstick: string | null;
  /** Finished runs. */
  seeds: number;
  /** Whether it is one given system. A verdict is then about that system, and not about how it was made. */
  fixed: boolean;
  mean: number | null;
  baseline: Labels;
  comparisons: number;
  /** The largest difference that counts as none. */
  margin: number | null;
  /** For a difference within the noise: the seeds to add to both cells for a verdict, if up to 100 would give one. */
  moreSeeds: number | null;
  /** Whether seeds were added while the verdict was open. */
  openSeeds: boolean;
  /** How many the test set has, if it is resampled by those and not by sentences. */
  documents: number | null;
  /** The 95% interval of `mean` itself. */
  meanLow: number | null;
  meanHigh: number | null;
  scores: number[];
  /** The score of copying the source. */
  copy: number | null;
  /** Such as "1 of 3 runs failed". */
  missing: string | null;
  stillImproving: boolean;
  shortfalls: string[];
  /** How the runs of this cell and of its baseline were trained. More than one may itself make a difference. */
  platforms: string[];
  /** Means over seeds. */
  parameters: number | null;
  bestEpoch: number | null;
}

/** The baseline for comparing along one axis alone: the label given, the experiment's own, or the axis's first. */
export function baselineAlong(record: ExperimentRecord, axis: string, against?: string): Labels {
  checkAxis(record, axis);
  const labels = labelsOf(record, axis);
  if (against !== undefined && !labels.includes(against))
    throw new InputError(`The axis "${axis}" has no "${against}". ${suggest(against, labels)}`);
  return { [axis]: against ?? record.baseline[axis] ?? labels[0] };
}

/** Each cell against the one with the baseline's labels and its own others. All these comparisons are one family. */
export function compareCells(study: Study, metric: string, baseline = study.record.baseline): Comparison[] {
  const pairings = pairCells(readCells(study, metric), baseline);
  const [family, margin] = [familyAmong(pairings), marginOf(study.record, metric)];
  const comparisons = pairings.filter(isComparison).length;
  return pairings.map((pairing) => {
    const [{ cell }, duel] = [pairing, duelOf(pairing)];
    const judgement = isDuel(duel) ? judge(testDuel(duel, family), [pairing], margin) : duel;
    const moreSeeds =
      isDuel(duel) && judgement.reason === WITHIN_NOISE ? seedsToSettle(duel, family, margin) : undefined;
    const { system, results, scores, copy, missing, lowerIsBetter } = cell;
    const interval = system && isTestable(system) ? infer(testOf(estimateMean(system))) : undefined;
    return {
      cell: cell.labels,
      set: study.testSet,
      metric,
      lowerIsBetter,
      yardstick: cell.yardstick ?? null,
      seeds: system?.seeds ?? 0,
      fixed: system?.fixed ?? false,
      mean: system?.mean ?? null,
      ...judgement,
      moreSeeds: moreSeeds ?? null,
      baseline: { ...cell.labels, ...baseline },
      comparisons,
      margin: margin ?? null,
      openSeeds: system?.looks !== undefined,
      documents: cell.documents ?? null,
      meanLow: interval?.low ?? null,
      meanHigh: interval?.high ?? null,
      scores,
      copy,
      missing,
      stillImproving: isStillImproving(cell),
      shortfalls: [...new Set(results.flatMap((result) => result.shortfalls))],
      platforms: [...new Set([...results, ...(pairing.baseline?.results ?? [])].flatMap((run) => run.platform ?? []))],
      ...meanEffort(results),
    };
  });
}

/** The cells to give more seeds, since their verdicts are open and can still be settled; and how many each is to have. */
export function seedsWanted(study: Study): { labels: Labels; seeds: number }[] {
  const { record } = study;
  const pairings = pairCells(readCells(study, record.metric), record.baseline);
  const raised = raiseSeeds(
    pairings.map(duelOf).filter(isDuel),
    familyAmong(pairings),
    marginOf(record, record.metric),
  );
  return pairings.flatMap(({ cell: { labels, system } }) => {
    const seeds = system && raised.get(system);
    return seeds ? { labels, seeds } : [];
  });
}
