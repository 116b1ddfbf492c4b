import { canonicalJson } from "@morphgrid/common";
import { conclude, type Duel, type Family, familyOf, infer, isTestable, type Test } from "@morphgrid/evaluation";
import { type CellResults, isStillImproving } from "./cells.ts";
import type { Labels } from "./study.ts";

export const WITHIN_NOISE = "within the noise of seeds and test set";

/** In the order in which a summary gives them. `ahead` and `behind` hold only at the budget that the runs had. */
export const VERDICTS = ["baseline", "better", "worse", "ahead", "behind", "equivalent", "unclear"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  /** The difference from the baseline, with its interval and p-value, corrected for all comparisons and looks. */
  delta: number | null;
  low: number | null;
  high: number | null;
  p: number | null;
  verdict: Verdict;
  /** Why the verdict is unclear, or holds only at this budget. */
  reason: string | null;
}

export const UNTESTED = { delta: null, low: null, high: null, p: null, verdict: "unclear", reason: null } as const;

export function isProvisional({ verdict }: Judgement): boolean {
  return verdict === "ahead" || verdict === "behind";
}

export interface Pairing {
  cell: CellResults;
  baseline?: CellResults;
}

/** Each cell with the one that has the baseline's labels and its own others. */
export function pairCells(cells: ReadonlyMap<string, CellResults>, baseline: Labels): Pairing[] {
  return [...cells.values()].map((cell) => ({
    cell,
    baseline: cells.get(canonicalJson({ ...cell.labels, ...baseline })),
  }));
}

export function isComparison({ cell, baseline = cell }: Pairing): boolean {
  return baseline !== cell;
}

/** The two systems to test; or, if they cannot be, all that can be said. */
export function duelOf({ cell, baseline }: Pairing): Duel | Judgement {
  if (cell === baseline) return { ...UNTESTED, delta: cell.system ? 0 : null, verdict: "baseline" };
  if (!baseline) return { ...UNTESTED, reason: "its baseline cell is excluded, or has no such score" };
  if (!cell.system) return { ...UNTESTED, reason: "no run has finished" };
  if (!baseline.system) return { ...UNTESTED, reason: "no run of the baseline has finished" };
  if (cell.yardstick !== baseline.yardstick)
    return { ...UNTESTED, reason: "it has another test set or tokeniser than the baseline" };
  const duel: Duel = [cell.system, baseline.system];
  const delta = cell.system.mean - baseline.system.mean;
  // The runs that are missing may well be the bad ones.
  if (cell.missing || baseline.missing)
    return { ...UNTESTED, delta, reason: `runs of ${cell.missing ? "this cell" : "the baseline"} are missing` };
  return duel.every(isTestable)
    ? duel
    : { ...UNTESTED, delta, reason: "one seed cannot show how much runs vary; use two or more" };
}

export function isDuel(found: Duel | Judgement): found is Duel {
  return Array.isArray(found);
}

/** All these comparisons are one family, whether or not each can be made yet. */
export function familyAmong(pairings: readonly Pairing[]): Family {
  return familyOf(pairings.map(duelOf).filter(isDuel), pairings.filter(isComparison).length);
}

/** A difference may be one of learning speed alone, unless all the cells behind it have converged. */
export function judge(test: Test, pairings: readonly Pairing[], margin?: number): Judgement {
  const found = { delta: test.estimate.value, ...infer(test) };
  const conclusion = conclude(test, margin);
  if (conclusion === "open") return { ...found, verdict: "unclear", reason: WITHIN_NOISE };
  const own = pairings.some(({ cell }) => isStillImproving(cell));
  const other = pairings.some(({ baseline }) => baseline && isStillImproving(baseline));
  const unconverged = own && other ? "neither has converged" : `${own ? "it" : "the baseline"} has not converged`;
  const reason = own || other ? unconverged : null;
  if (conclusion === "equivalent") return { ...found, verdict: conclusion, reason };
  const [leading, trailing] = reason ? (["ahead", "behind"] as const) : (["better", "worse"] as const);
  return { ...found, verdict: found.delta > 0 !== pairings[0].cell.lowerIsBetter ? leading : trailing, reason };
}
