import { join } from "node:path";
import { METRIC_NAMES, type MetricName } from "@morphgrid/evaluation";
import { findRecord, refreshJobs } from "@morphgrid/experiments";
import {
  type Comparison,
  compareCells,
  comparisonTable,
  readResults,
  resultsTable,
  type Study,
  writeReport,
} from "@morphgrid/report";
import { withDatabase } from "@morphgrid/store";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, choiceOption, EXPERIMENT_HELP, type Format, formatOption, testSetOption } from "../options.ts";
import { print, shortPath } from "../output.ts";

interface Flags {
  on: string;
  metric?: MetricName;
  format: Format;
  out?: string;
}

function studyAction(show: (study: Study, flags: Flags) => unknown) {
  return async (given: string, flags: Flags, command: Command): Promise<void> => {
    const store = storeOf(command);
    const record = await findRecord(store, given);
    await refreshJobs(store);
    await withDatabase(store, (database) => show({ store, database, record, testSet: flags.on }, flags));
  };
}

function compare(study: Study, { metric }: Flags): Comparison[] {
  return compareCells(study, metric ?? (study.record.metric as MetricName));
}

export function addCommands(program: Command): void {
  const add = (name: string, description: string, example: string): Command =>
    addCommand(program, name, description, example)
      .argument("<experiment>", EXPERIMENT_HELP)
      .addOption(testSetOption());
  const metric = choiceOption("--metric <metric>", "default: the experiment's scoring.metric", METRIC_NAMES);

  add("results", "print the scores of each run", "results demo --format csv")
    .addOption(formatOption())
    .action(
      studyAction((study, { format }) => {
        const results = readResults(study);
        print(format, results, () => resultsTable(study.record, results));
      }),
    );

  add("compare", "compare each cell with the baseline", "compare demo --metric bleu")
    .addOption(metric)
    .addOption(formatOption())
    .action(
      studyAction((study, flags) => {
        const comparisons = compare(study, flags);
        print(flags.format, comparisons, () => comparisonTable(study.record, comparisons));
      }),
    );

  add("report", "write index.html, the figure and the tables", "report demo --out paper/demo")
    .addOption(metric)
    .option("--out <folder>", "default: report/NAME")
    .action(
      studyAction(async (study, flags) => {
        console.log(
          shortPath(await writeReport(study, compare(study, flags), flags.out ?? join("report", study.record.name))),
        );
      }),
    );
}
