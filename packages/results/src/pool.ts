import { canonicalJson, groupBy, InputError } from "@morphgrid/common";
import { poolDuels, testOf } from "@morphgrid/evaluation";
import { marginOf, readCells } from "./cells.ts";
import { duelOf, isComparison, isDuel, type Judgement, judge, pairCells, UNTESTED, WITHIN_NOISE } from "./judge.ts";
import { checkAxis, type Labels, type Study } from "./study.ts";

/** One cell against its baseline, over all the labels of an axis. */
export interface PooledComparison extends Judgement {
  cell: Labels;
  baseline: Labels;
  set: string;
  metric: string;
  margin: number | null;
  /** The difference at each label. */
  deltas: Record<string, number | null>;
  /** τ: the deviation of the true difference from one label to another. */
  tau: number | null;
  /** I²: the share of the variance between the labels that is not noise. */
  i2: number | null;
}

export function poolCells(
  study: Study,
  metric: string,
  given: string,
  baseline = study.record.baseline,
): PooledComparison[] {
  const axis = checkAxis(study.record, given);
  const without = ({ [axis]: _, ...rest }: Labels): Labels => rest;
  const against = without(baseline);
  if (Object.keys(against).length === 0)
    throw new InputError(
      `Pooling over "${axis}" leaves nothing to compare. Say which other axis to compare along: --along AXIS.`,
    );
  const pairings = pairCells(readCells(study, metric), against).filter(isComparison);
  const groups = [...groupBy(pairings, ({ cell }) => canonicalJson(without(cell.labels))).values()];
  const margin = marginOf(study.record, metric);
  return groups.map((own) => {
    const [cell, found] = [without(own[0].cell.labels), own.map(duelOf)];
    const deltas = found.map((one, i) => [
      own[i].cell.labels[axis],
      isDuel(one) ? one[0].mean - one[1].mean : one.delta,
    ]);
    const row = {
      cell,
      baseline: { ...cell, ...against },
      set: study.testSet,
      metric,
      margin: margin ?? null,
      deltas: Object.fromEntries(deltas),
    };
    const gap = found.findIndex((one) => !isDuel(one));
    const untested = (reason: string): PooledComparison => ({ ...row, ...UNTESTED, reason, tau: null, i2: null });
    if (gap >= 0) return untested(`at ${own[gap].cell.labels[axis]}, ${(found[gap] as Judgement).reason}`);
    if (own.length < 2) return untested(`it is there for only one label of ${axis}`);
    const { estimate, spread, heterogeneity } = poolDuels(
      found.filter(isDuel),
      own.map((pairing) => pairing.cell.yardstick),
    );
    const judgement = judge(testOf(estimate, groups.length), own, margin);
    const reason =
      judgement.reason === WITHIN_NOISE ? `within the noise, and the spread along ${axis}` : judgement.reason;
    return { ...row, ...judgement, reason, tau: spread, i2: heterogeneity };
  });
}
