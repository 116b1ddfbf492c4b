import { canonicalJson, groupBy, plural } from "@morphgrid/common";
import { SIGNIFICANCE, scaleOf } from "@morphgrid/evaluation";
import {
  type Analysed,
  type Comparison,
  type Difference,
  describeLabels,
  digitsOf,
  isProvisional,
  layoutOf,
  type Tally,
  tallyComparisons,
  VERDICTS,
  WITHIN_NOISE,
} from "@morphgrid/results";
import type { ExperimentRecord } from "@morphgrid/store";
import { STILL_IMPROVING, STILL_IMPROVING_NOTE } from "./tables/runs.ts";
import { fixed, pValue, signed, type Table } from "./tables/table.ts";
import { PROVISIONAL_NOTE } from "./tables/tally.ts";

/** More sentences than this are not read. The tables have the rest. */
const MOST_SENTENCES = 12;

const FIXED_NOTE = "A verdict on a fixed system is about that system: another training by its recipe may differ.";

function caveats(row: Comparison): string[] {
  const belowCopy = row.mean !== null && row.copy !== null && row.mean <= row.copy;
  return [
    row.missing,
    row.fixed && "one fixed system",
    row.stillImproving && STILL_IMPROVING,
    ...row.shortfalls,
    row.platforms.length > 1 && `mixes ${row.platforms.join(" and ")}`,
    belowCopy && "no better than copying",
  ].filter((note) => typeof note === "string");
}

export function comparisonTable({ axes }: ExperimentRecord, rows: readonly Comparison[]): Table {
  const [{ metric, comparisons, margin }] = rows;
  const digits = digitsOf(metric);
  const noisy = rows.some(({ reason }) => reason === WITHIN_NOISE);
  const corrections = [
    comparisons > 1 && plural(comparisons, "comparison"),
    rows.some((row) => row.openSeeds) && "the adding of seeds",
  ].filter(Boolean);
  const family = corrections.length > 0 ? `, corrected for ${corrections.join(" and ")}` : "";
  const units = rows.some(({ documents }) => documents) ? "documents" : "sentences";
  const unclear = groupBy(
    rows.filter(({ verdict }) => verdict === "unclear"),
    (row) => row.reason,
  );
  return {
    columns: [
      ...axes.map((title) => ({ title })),
      { title: "seeds", format: String },
      { title: scaleOf(metric).label, format: fixed(digits) },
      { title: "copy", format: fixed(digits) },
      { title: "delta", format: signed(digits) },
      { title: "low", format: signed(digits) },
      { title: "high", format: signed(digits) },
      { title: "p", format: pValue },
      { title: "verdict" },
      ...(noisy ? [{ title: "more seeds", format: String }] : []),
      { title: "notes" },
    ],
    rows: rows.map((row) => [
      ...axes.map((axis) => row.cell[axis]),
      row.seeds,
      row.mean,
      row.copy,
      row.verdict === "baseline" ? null : row.delta,
      row.low,
      row.high,
      row.p,
      row.verdict,
      ...(noisy ? [row.reason === WITHIN_NOISE ? (row.moreSeeds ?? "too many") : null] : []),
      caveats(row).join("; "),
    ]),
    cells: rows.map(({ cell }) => cell),
    notes: [
      ...[...unclear].map(([reason, cells]) => {
        const which =
          cells.length > 4 ? plural(cells.length, "cell") : cells.map((row) => describeLabels(row.cell)).join("; ");
        return `Unclear (${which}): ${reason}.`;
      }),
      `Copy is the score of copying the source. Low to high is the 95% confidence interval of delta over seeds and test ${units}${family}.`,
      ...(rows.some(({ verdict }) => verdict === "equivalent")
        ? [`Equivalent: the 90% interval lies within ±${margin}, which is scoring.margin.`]
        : []),
      ...(noisy
        ? [
            "More seeds, for both cells, would give a verdict if delta stays as it is. Too many is over 100: that takes a larger test set.",
          ]
        : []),
      ...(rows.some((row) => row.fixed) ? [FIXED_NOTE] : []),
      ...(rows.some(isProvisional) ? [PROVISIONAL_NOTE] : []),
      ...(rows.some((row) => row.stillImproving) ? [STILL_IMPROVING_NOTE] : []),
    ],
  };
}

const WORDS: Record<string, (group: string) => string> = {
  frequency: (group) => (group === "unseen" ? "unseen words" : `words seen ${group} times`),
  pos: (group) => `words tagged ${group}`,
  synthesis: (group) => `words of ${group} morpheme${group === "1" ? "" : "s"}`,
  fusion: (group) => `words of fusion ${group}`,
};

/** The largest differences in the analysis that are themselves beyond the noise. */
function explain(differences: readonly Difference[] = []): string {
  const clear = differences.filter(({ p }) => p < SIGNIFICANCE).sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const parts = [...groupBy(clear, ({ by }) => by === "errors").values()]
    .flatMap((own) => own.slice(0, 2))
    .map(({ by, group, delta }) => {
      const size = Math.abs(delta).toFixed(1);
      return by === "errors"
        ? `${size} ${delta < 0 ? "fewer" : "more"} ${group} errors in 100 words`
        : `${size} points ${delta < 0 ? "lower" : "higher"} accuracy on ${WORDS[by](group)}`;
    });
  return parts.length > 0 ? ` It has ${new Intl.ListFormat("en-GB").format(parts)}.` : "";
}

function verdictSentence(row: Comparison, differences?: readonly Difference[]): string {
  const [cell, baseline] = [describeLabels(row.cell), describeLabels(row.baseline)];
  const amount = `${Math.abs(row.delta ?? 0).toFixed(digitsOf(row.metric) - 1)} ${scaleOf(row.metric).label}`;
  if (isProvisional(row))
    return `${cell} is ${amount} ${row.verdict === "ahead" ? "ahead of" : "behind"} ${baseline} at this budget, but ${row.reason}.`;
  if (row.verdict === "equivalent")
    return `${cell} is equivalent to ${baseline}, within ±${row.margin} ${scaleOf(row.metric).label}${row.reason ? ` at this budget, but ${row.reason}` : ""}.`;
  if (row.verdict !== "unclear")
    return `${cell} is ${row.verdict} than ${baseline}, by ${amount}.${explain(differences)}`;
  if (row.reason !== WITHIN_NOISE) return `${cell} against ${baseline} is unclear: ${row.reason}.`;
  const remedy =
    row.moreSeeds === null
      ? "Only a larger test set could settle it."
      : `${plural(row.moreSeeds, "more seed")} might settle it.`;
  return `${cell} scores ${amount} ${(row.delta ?? 0) > 0 ? "above" : "below"} ${baseline}, which is ${WITHIN_NOISE}. ${remedy}`;
}

function tallySentence({ label, against, wins, equivalent, ties, losses, ahead, behind, untested }: Tally): string {
  const open = untested > 0 ? `, with ${untested} not tested yet` : "";
  const provisional = ahead + behind > 0 ? ` Before convergence, it is ahead in ${ahead} and behind in ${behind}.` : "";
  return `Against ${against}, ${label} wins ${wins}, ${equivalent > 0 ? `is equivalent in ${equivalent}, ` : ""}ties ${ties} and loses ${losses}${open}.${provisional}`;
}

/** The results in plain words: sums over groups if there are any, then the clear verdicts, largest first, then the others. */
export function verdictSentences(
  record: ExperimentRecord,
  rows: readonly Comparison[],
  analysed: readonly Analysed[],
): string[] {
  const differences = new Map(analysed.map((own) => [canonicalJson(own.labels), own.differences]));
  const compared = rows.filter(({ verdict }) => verdict !== "baseline");
  if (compared.length === 0) return ["There is nothing to compare: every cell is its own baseline."];
  const { series, groups } = layoutOf(record);
  const sums = (groups.length > 0 ? tallyComparisons(rows, series) : []).map(tallySentence);
  const rank = (row: Comparison): number => VERDICTS.indexOf(row.verdict);
  const ordered = compared.toSorted((a, b) => rank(a) - rank(b) || Math.abs(b.delta ?? 0) - Math.abs(a.delta ?? 0));
  const rest = [...groupBy(ordered.slice(MOST_SENTENCES), ({ verdict }) => verdict)].map(
    ([verdict, { length }]) => `${length} ${length === 1 ? "is" : "are"} ${verdict}`,
  );
  const mixed = [...new Set(rows.flatMap(({ platforms }) => (platforms.length > 1 ? platforms : [])))];
  return [
    ...sums.slice(0, MOST_SENTENCES),
    ...ordered.slice(0, MOST_SENTENCES).map((row) => verdictSentence(row, differences.get(canonicalJson(row.cell)))),
    ...(rows.some((row) => row.fixed) ? [FIXED_NOTE] : []),
    ...(mixed.length > 0
      ? [`Some comparisons mix runs in ${mixed.join(" and ")}, which may itself make a difference.`]
      : []),
    ...(rest.length > 0 ? [`Of the other cells, ${new Intl.ListFormat("en-GB").format(rest)}.`] : []),
  ];
}
