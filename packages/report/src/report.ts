import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { barFigure } from "./bars.ts";
import type { Comparison } from "./comparison.ts";
import { corpusTables } from "./corpus-tables.ts";
import { renderPage } from "./page.ts";
import { readResults, resultsTable, type Study } from "./results.ts";
import { renderSvg } from "./svg.ts";
import { TABLE_FORMATS } from "./table.ts";
import { comparisonTable, verdictSentences } from "./verdicts.ts";

/** Writes the page, the figure and the tables, and returns the page's path. */
export async function writeReport(study: Study, comparisons: readonly Comparison[], folder: string): Promise<string> {
  const { record, testSet } = study;
  const tables = { comparison: comparisonTable(record, comparisons), runs: resultsTable(record, readResults(study)) };
  const figure = await renderSvg(barFigure(record, comparisons, testSet));
  const files: Record<string, string> = {
    "scores.svg": figure,
    "index.html": renderPage({
      title: record.name,
      verdicts: verdictSentences(comparisons),
      figure,
      tables: { [`Comparison on ${testSet}`]: tables.comparison, Runs: tables.runs, ...corpusTables(study) },
    }),
  };
  for (const [name, table] of Object.entries(tables)) {
    files[`${name}.csv`] = TABLE_FORMATS.csv(table);
    files[`${name}.md`] = TABLE_FORMATS.markdown(table);
    files[`${name}.tex`] = TABLE_FORMATS.latex(table);
  }
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return join(folder, "index.html");
}
