import { sum } from "@morphgrid/common";
import type { System } from "./variance.ts";

// Both were set by simulation: docs/statistics.md has the error rates.
/** The other systems count for at most so many times a system's own runs. */
const MOST_WEIGHT = 3;
/** So many degrees of freedom of theirs are worth one of its own. */
const DISCOUNT = 4;

/**
 * Shrinks each system's seed variance towards that of the others on its test set. The further it lies above theirs,
 * the less they count, so an unstable system is still treated as such.
 */
export function shareVariance(systems: readonly System[]): System[] {
  const varying = systems.filter(({ seeds }) => seeds > 1);
  const degrees = sum(varying.map(({ seeds }) => seeds - 1));
  const squares = sum(varying.map(({ seeds, seedVariance }) => (seeds - 1) * seeds * seedVariance));
  return systems.map((system) => {
    const [ownDegrees, own] = [system.seeds - 1, system.seeds * system.seedVariance];
    if (ownDegrees === 0 || varying.length < 2) return system;
    const others = Math.max(0, squares - ownDegrees * own) / (degrees - ownDegrees);
    const weight =
      (own > others ? others / own : 1) / (DISCOUNT / (degrees - ownDegrees) + 1 / (MOST_WEIGHT * ownDegrees));
    const variance = (weight * others + ownDegrees * own) / (weight + ownDegrees);
    return {
      ...system,
      seedVariance: Math.max(system.interaction, variance / system.seeds),
      seedDegrees: ownDegrees + weight,
      sharedDegrees: degrees,
    };
  });
}
