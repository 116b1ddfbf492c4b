import { groupBy } from "@morphgrid/common";
import type { LogLinear } from "./model.ts";

export interface AffixFeatures {
  category: string;
  /** Such as `prefix li` or `Case=Ine`. */
  affix: string;
  /** The training words that have it. */
  count: number;
  features: { feature: string; weight: number; count: number }[];
}

/** A feature that met an affix less often says little about it, however heavy. */
const LEAST_COUNT = 15;

/**
 * The affixes, commonest first, each with the source features that speak most strongly for it. They are ranked
 * by weight times the root of their count, since the heaviest alone belong to single stems.
 */
export function listFeatures({ weights }: LogLinear, top: number): AffixFeatures[] {
  const cells = [];
  for (const cell of weights.entries())
    if (cell.count >= LEAST_COUNT && !/\t(\(|(prefix|suffix)\d)/.test(cell.part)) cells.push(cell);
  const affixes = [...groupBy(cells, ({ part }) => part)].map(([part, own]) => {
    const [category, affix] = part.split("\t");
    const features = own
      .filter(({ feature, weight }) => weight > 0 && feature !== "always")
      .sort((a, b) => b.weight * Math.sqrt(b.count) - a.weight * Math.sqrt(a.count));
    return {
      category,
      affix,
      count: own.reduce((most, { count }) => Math.max(most, count), 0),
      features: features.slice(0, top).map(({ feature, weight, count }) => ({ feature, weight, count })),
    };
  });
  return affixes.filter(({ features }) => features.length > 0).sort((a, b) => b.count - a.count);
}
