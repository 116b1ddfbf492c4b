import { canonicalJson, groupBy, percent, sum } from "@morphgrid/common";
import {
  analyseRun,
  analyseSystem,
  type BlockCounts,
  estimateDifference,
  type Inference,
  infer,
  isTestable,
  type System,
  shareVariance,
  testOf,
} from "@morphgrid/evaluation";
import { MIN_GROUP } from "./analyses.ts";
import type { Analysed, Labels } from "./study.ts";

/** How one rate of errors, or the accuracy on one group of words, differs from the baseline's. In points. */
export interface Difference extends Inference, Pick<BlockCounts, "by" | "group"> {
  delta: number;
}

interface Measure extends Pick<BlockCounts, "by" | "group"> {
  /** Equal in cells that have the very same words in this group. */
  key: string;
  system: System;
}

const RATE = { score: (totals: ArrayLike<number>): number => percent(totals[0], totals[1]) };

function measuresOf({ analyses, fixed, missing }: Analysed): Measure[] {
  if (missing) return [];
  const all = analyses.flatMap(({ blocks = [] }) => blocks);
  return [...groupBy(all, ({ by, group }) => `${by}\t${group}`)].flatMap(([name, seeds]) => {
    const [{ by, group, words }] = seeds;
    const runs = seeds.map((own) =>
      analyseRun(
        RATE,
        own.hits.map((hits, i) => [hits, own.words[i]]),
      ),
    );
    const system = analyseSystem(runs, { fixed });
    // Extra words are a share of the output's, which differ.
    const key = `${name}\t${group === "extra" ? analyses[0].referenceWords : words}`;
    return sum(words) >= MIN_GROUP && isTestable(system) ? { by, group, key, system } : [];
  });
}

/** Adds to each system how it differs from its baseline. One system's differences are one family. */
export function withDifferences(systems: readonly Analysed[], baseline: Labels): Analysed[] {
  const measures = new Map(systems.map((system) => [canonicalJson(system.labels), measuresOf(system)]));
  for (const alike of groupBy([...measures.values()].flat(), ({ key }) => key).values())
    for (const [i, system] of shareVariance(alike.map((measure) => measure.system)).entries()) alike[i].system = system;
  return systems.map((system) => {
    const [own = [], theirs = []] = [system.labels, { ...system.labels, ...baseline }].map((labels) =>
      measures.get(canonicalJson(labels)),
    );
    const estimates = (own === theirs ? [] : own).flatMap(({ by, group, key, system: ours }) => {
      const other = theirs.find((measure) => measure.key === key);
      return other ? { by, group, estimate: estimateDifference([ours, other.system]) } : [];
    });
    const differences = estimates.map(({ estimate, ...which }) => ({
      ...which,
      delta: estimate.value,
      ...infer(testOf(estimate, estimates.length)),
    }));
    return { ...system, differences };
  });
}
