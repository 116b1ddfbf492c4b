import { plural } from "@morphgrid/common";
import { scaleOf } from "@morphgrid/evaluation";
import { digitsOf, type Tally } from "@morphgrid/results";
import { signed, type Table } from "./table.ts";

export const PROVISIONAL_NOTE =
  "Ahead and behind are beyond the noise at this budget, but one of the two cells has not converged.";

export function tallyTable(tallies: readonly Tally[], metric: string): Table {
  const provisional = tallies.some(({ ahead, behind }) => ahead + behind > 0) ? (["ahead", "behind"] as const) : [];
  const counts = ["wins", "equivalent", "ties", "losses", ...provisional, "untested"] as const;
  const total = tallies.reduce((all, tally) => counts.reduce((sum, name) => sum + tally[name], all), 0);
  return {
    columns: [
      { title: "label" },
      { title: "against" },
      ...counts.map((title) => ({ title, format: String })),
      { title: `mean delta in ${scaleOf(metric).label}`, format: signed(digitsOf(metric)) },
    ],
    rows: tallies.map((tally) => [tally.label, tally.against, ...counts.map((name) => tally[name]), tally.meanDelta]),
    notes: [
      `Equivalent ones are shown to lie within the margin. A tie is unclear: within the noise, corrected for ${plural(total, "comparison")}. Untested ones lack runs or seeds.`,
      ...(provisional.length > 0 ? [PROVISIONAL_NOTE] : []),
    ],
  };
}
