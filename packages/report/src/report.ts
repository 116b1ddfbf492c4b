import { join } from "node:path";
import { type Files, replaceOwnFiles } from "@morphgrid/common";
import { outputScoredBy, scaleOf } from "@morphgrid/evaluation";
import {
  analysesOf,
  type Comparison,
  compareCells,
  correlateMetrics,
  layoutOf,
  metricsOf,
  type RunResult,
  readResults,
  readTrials,
  type Study,
  tallyComparisons,
  withDifferences,
} from "@morphgrid/results";
import { drawFigures, type Figure } from "./figures/index.ts";
import { renderForPrint, renderSvg } from "./figures/render.ts";
import { element, escapeHtml, htmlTable, list } from "./page/html.ts";
import { renderPage } from "./page/page.ts";
import { provenance } from "./page/provenance.ts";
import { translationsView } from "./page/translations.ts";
import { analysisTables } from "./tables/analyses.ts";
import { corpusTables } from "./tables/corpora.ts";
import { correlationTable } from "./tables/correlations.ts";
import { modelTables } from "./tables/models.ts";
import { resultsTable } from "./tables/runs.ts";
import { scoreTable } from "./tables/scores.ts";
import { type NamedTable, onSet, TABLE_FORMATS, type Table } from "./tables/table.ts";
import { tallyTable } from "./tables/tally.ts";
import { describeGaps, troubleTable } from "./tables/trouble.ts";
import { describeChoices, trialsTable } from "./tables/tuning.ts";
import { comparisonTable, verdictSentences } from "./verdicts.ts";

export interface ReportOptions {
  metric: string;
  /** Leaves out PDF and PNG, which take the longest. */
  screenOnly?: boolean;
}

type Compare = (metric: string) => Comparison[];

function allOnSet(study: Study, tables: readonly NamedTable[]): NamedTable[] {
  return tables.map((named) => ({ ...named, table: onSet(study, named.table) }));
}

function scoreTables(study: Study, metric: string, compare: Compare, results: readonly RunResult[]): NamedTable[] {
  const { record, testSet } = study;
  const layout = layoutOf(record);
  const grouped = layout.groups.length > 0;
  const metrics = grouped ? [metric] : [...new Set([metric, ...metricsOf(record)])];
  const tallies = grouped ? tallyComparisons(compare(metric), layout.series) : [];
  // Runs without the main metric would otherwise be in no table of means.
  const others = grouped
    ? ["accuracy", "f1", "chrf++", "lemma-chrf++"].filter(
        (name) => outputScoredBy(name) !== outputScoredBy(metric) && metricsOf(record).includes(name),
      )
    : [];
  const correlations = correlateMetrics(study);
  const compared = [
    { name: "scores", heading: `Scores on ${testSet}`, table: scoreTable(layout, metrics.map(compare)) },
    ...others.map((name) => ({
      name: `scores-${name}`,
      heading: `${scaleOf(name).label} on ${testSet}`,
      table: scoreTable(layout, [compare(name)]),
    })),
    { name: "comparison", heading: "Against the baseline", table: comparisonTable(record, compare(metric)) },
    ...(tallies.length > 0
      ? [{ name: "tally", heading: "Wins, ties and losses", table: tallyTable(tallies, metric) }]
      : []),
    ...(correlations.runs > 0 && correlations.correlations.length > 0
      ? [{ name: "correlations", heading: "How the metrics agree", table: correlationTable(correlations) }]
      : []),
  ];
  const runs = { name: "runs", heading: "Every run", table: onSet(study, resultsTable(record, results)) };
  const trials = readTrials(study);
  const tuning = trials.length > 0 ? [{ name: "trials", heading: "Tuning", table: trialsTable(record, trials) }] : [];
  return [...allOnSet(study, compared), ...tuning, ...modelTables(study), runs];
}

function addTable(files: Files, { name, table, dataOnly }: NamedTable): void {
  files.set(`tables/${name}.csv`, TABLE_FORMATS.csv(table));
  if (!dataOnly)
    files.set(`tables/${name}.md`, TABLE_FORMATS.markdown(table)).set(`tables/${name}.tex`, TABLE_FORMATS.latex(table));
}

/** Adds a figure's files, and gives its HTML. Vega has escaped all text in the SVG. */
async function addFigure(
  files: Files,
  { name, title, caption, spec, data, set }: Figure,
  screenOnly = false,
): Promise<string> {
  const svg = await renderSvg(spec, title);
  const table: Table = {
    columns: Object.keys(data[0]).map((key) => ({ title: key })),
    rows: data.map(Object.values),
    set,
  };
  files.set(`${name}.svg`, svg).set(`${name}.csv`, TABLE_FORMATS.csv(table));
  if (!screenOnly)
    for (const [ending, bytes] of Object.entries(await renderForPrint(svg))) files.set(`${name}.${ending}`, bytes);
  return `<figure>${svg}<figcaption><b>${escapeHtml(name)}.</b> ${escapeHtml(caption)}</figcaption></figure>`;
}

/** A long table starts folded. */
function showTable({ heading, table }: Pick<NamedTable, "heading" | "table">): string {
  if (table.rows.length <= 30) return `${element("h3", heading)}\n${htmlTable(table)}`;
  return `${element("h3", heading)}\n<details>${element("summary", `${table.rows.length} rows`)}\n${htmlTable(table)}</details>`;
}

/** Writes the page, the figures and the tables, and returns the page's path. Equal results give equal bytes. */
export async function writeReport(
  study: Study,
  folder: string,
  { metric, screenOnly }: ReportOptions,
): Promise<string> {
  const { record } = study;
  const compared = new Map<string, Comparison[]>();
  const compare: Compare = (name) =>
    compared.get(name) ?? (compared.set(name, compareCells(study, name)).get(name) as Comparison[]);
  const [results, analysed] = [readResults(study), withDifferences(analysesOf(study), record.baseline)];
  const choices = describeChoices(readTrials(study));
  const scores = scoreTables(study, metric, compare, results);
  const analyses = allOnSet(study, analysisTables(record.axes, analysed, metric));
  const { figures, empty } = drawFigures(study, metric, compare, analysed);
  const trouble = troubleTable(study, results);
  const gaps = describeGaps(study, results, empty);

  const files: Files = new Map();
  for (const table of [...scores, ...analyses]) addTable(files, table);
  const drawn: string[] = [];
  for (const figure of figures) drawn.push(await addFigure(files, figure, screenOnly));
  const page = renderPage(study.testSet === "test" ? record.name : `${record.name} on ${study.testSet}`, {
    Verdict:
      list(verdictSentences(record, compare(metric), analysed)) +
      (choices.length > 0 ? `\n${element("h3", "Tuning")}\n${list(choices)}` : "") +
      (gaps.length > 0 ? `\n${element("h3", "What is missing")}\n${list(gaps)}` : ""),
    Tables: scores.map(showTable).join("\n"),
    Figures: drawn.join("\n"),
    Analysis: analyses.flatMap((table) => (table.dataOnly ? [] : showTable(table))).join("\n"),
    Corpora: Object.entries(corpusTables(study))
      .map(([heading, table]) => showTable({ heading, table }))
      .join("\n"),
    "Unconverged and failed runs": trouble.rows.length > 0 ? htmlTable(trouble) : element("p", "None."),
    [record.runs[0].settings.task === "reinflection" ? "Outputs" : "Translations"]: translationsView(study),
    "Settings, data and versions": provenance(study),
  });
  replaceOwnFiles(folder, files.set("index.html", page));
  return join(folder, "index.html");
}
