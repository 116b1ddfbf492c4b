import { canonicalJson, groupBy, InputError, mean } from "@morphgrid/common";
import { separateComparisons, testDuel } from "@morphgrid/evaluation";
import { marginOf, readCells } from "./cells.ts";
import type { Comparison } from "./comparison.ts";
import { duelOf, isDuel, type Judgement, judge } from "./judge.ts";
import { describeLabels, labelsOf, type Study } from "./study.ts";

/** How one label fares against another, over all values of the other axes. */
export interface Tally {
  label: string;
  against: string;
  set: string;
  wins: number;
  /** Shown to lie within the margin. */
  equivalent: number;
  /** Tested, and unclear. */
  ties: number;
  losses: number;
  /** Beyond the noise, but with a cell that has not converged. */
  ahead: number;
  behind: number;
  /** For lack of runs or seeds. */
  untested: number;
  /** Of the tested comparisons. */
  meanDelta: number | null;
}

const MAX_PAIRS = 20_000;

function tallyOf(set: string, label: string, against: string, judgements: readonly Judgement[]): Tally {
  const count = (verdict: Judgement["verdict"]): number => judgements.filter((one) => one.verdict === verdict).length;
  const untested = judgements.filter(({ p }) => p === null).length;
  const deltas = judgements.flatMap(({ delta, p }) => (p === null ? [] : (delta ?? [])));
  const meanDelta = deltas.length > 0 ? mean(deltas) : null;
  return {
    label,
    against,
    set,
    wins: count("better"),
    equivalent: count("equivalent"),
    ties: count("unclear") - untested,
    losses: count("worse"),
    ahead: count("ahead"),
    behind: count("behind"),
    untested,
    meanDelta,
  };
}

/** Sums up comparisons with a baseline that has labels on these axes. */
export function tallyComparisons(rows: readonly Comparison[], axes: readonly string[]): Tally[] {
  const groups = groupBy(
    rows.filter(({ verdict }) => verdict !== "baseline"),
    ({ cell }) => describeLabels(cell, axes),
  );
  return [...groups].map(([label, own]) => tallyOf(own[0].set, label, describeLabels(own[0].baseline, axes), own));
}

/** Every label of an axis against every earlier one. All these comparisons are one family. */
export function tallyAllPairs(study: Study, metric: string, axis: string): Tally[] {
  const labels = labelsOf(study.record, axis);
  const cells = readCells(study, metric);
  if ((cells.size * (labels.length - 1)) / 2 > MAX_PAIRS)
    throw new InputError(`"${axis}" has over 20,000 pairs of cells to compare.`);
  const byLabel = groupBy(cells.values(), (cell) => cell.labels[axis]);
  const duels = labels.flatMap((label, i) =>
    labels.slice(0, i).map((against) => ({
      label,
      against,
      pairs: (byLabel.get(label) ?? []).flatMap((cell) => {
        const other = cells.get(canonicalJson({ ...cell.labels, [axis]: against }));
        return other ? { cell, baseline: other } : [];
      }),
    })),
  );
  const family = separateComparisons(duels.flatMap(({ pairs }) => pairs).length);
  const margin = marginOf(study.record, metric);
  return duels.map(({ label, against, pairs }) =>
    tallyOf(
      study.testSet,
      label,
      against,
      pairs.map((pairing) => {
        const duel = duelOf(pairing);
        return isDuel(duel) ? judge(testDuel(duel, family), [pairing], margin) : duel;
      }),
    ),
  );
}
