import { join } from "node:path";
import { InputError } from "@morphgrid/common";
import { declaredFigures, findArchives } from "@morphgrid/experiments";
import {
  comparisonTable,
  correlationTable,
  onSet,
  pooledTable,
  resultsTable,
  tallyTable,
  trialsTable,
  writeReport,
} from "@morphgrid/report";
import {
  baselineAlong,
  checkMetric,
  compareCells,
  correlateMetrics,
  poolCells,
  readResults,
  readTrials,
  type Study,
  studyOn,
  tallyAllPairs,
  tallyComparisons,
} from "@morphgrid/results";
import { withoutCorpora } from "@morphgrid/store";
import { type Command, Option } from "commander";
import { storeOf } from "../open-store.ts";
import { openStudy } from "../open-study.ts";
import { addCommand, type Format, formatOption, RESULTS_HELP, testSetOption } from "../options.ts";
import { print, say, shortPath } from "../output.ts";

interface Flags {
  on: string;
  metric?: string;
  format: Format;
}

type CompareFlags = Flags & { along?: string; against?: string; tally?: boolean; allPairs?: boolean; pool?: string };

function metricOf({ record }: Study, { metric }: Flags): string {
  return checkMetric(record, metric?.toLowerCase() ?? record.metric);
}

async function results(
  given: string,
  flags: Flags & { correlations?: boolean; trials?: boolean },
  command: Command,
): Promise<void> {
  const study = await openStudy(given, flags.on, command);
  if (flags.correlations) {
    const found = correlateMetrics(study);
    return print(flags.format, found.correlations, () => onSet(study, correlationTable(found)));
  }
  if (flags.trials) {
    const trials = readTrials(study);
    if (trials.length === 0) throw new InputError(`${study.record.name} tunes nothing.`);
    return print(flags.format, trials, () => trialsTable(study.record, trials));
  }
  const rows = readResults(study);
  print(flags.format, rows, () => onSet(study, resultsTable(study.record, rows)));
}

async function compare(given: string, flags: CompareFlags, command: Command): Promise<void> {
  const study = await openStudy(given, flags.on, command);
  const [{ record }, metric] = [study, metricOf(study, flags)];
  const own = Object.keys(record.baseline);
  const needsAxis = flags.allPairs || flags.against !== undefined;
  const axis = flags.along ?? (needsAxis && own.length === 1 ? own[0] : undefined);
  if (needsAxis && axis === undefined)
    throw new InputError(`Say which axis to compare along: --along ${record.axes.join(", or ")}.`);
  const baseline = axis === undefined ? record.baseline : baselineAlong(record, axis, flags.against);
  const { pool } = flags;
  if (pool !== undefined) {
    const pooled = poolCells(study, metric, pool, baseline);
    return print(flags.format, pooled, () => onSet(study, pooledTable(pooled, pool, metric)));
  }
  if (flags.allPairs || flags.tally) {
    const tallies = flags.allPairs
      ? tallyAllPairs(study, metric, axis as string)
      : tallyComparisons(compareCells(study, metric, baseline), Object.keys(baseline));
    return print(flags.format, tallies, () => onSet(study, tallyTable(tallies, metric)));
  }
  const comparisons = compareCells(study, metric, baseline);
  print(flags.format, comparisons, () => onSet(study, comparisonTable(record, comparisons)));
}

async function report(
  names: string[],
  flags: Flags & { out?: string; withText?: boolean },
  command: Command,
): Promise<void> {
  const found = [];
  for (const given of names)
    found.push(...(await findArchives(storeOf(command), given, say)).map((one) => ({ ...one, given })));
  for (const { archive, folder, given } of found) {
    const record = { ...archive.record, figures: await declaredFigures(given, archive.record) };
    // An export has corpus text only if it was asked to.
    const study = studyOn({ ...(folder || flags.withText ? archive : withoutCorpora(archive)), record }, flags.on);
    const suffix = study.testSet === "test" ? "" : `-${study.testSet}`;
    const usual = (folder ? join(folder, "report") : join("report", record.name)) + suffix;
    const out = flags.out === undefined ? usual : join(flags.out, found.length > 1 ? record.name : "");
    console.log(shortPath(await writeReport(study, out, { metric: metricOf(study, flags) })));
  }
}

export function addCommands(program: Command): void {
  const metric = new Option("--metric <metric>", "default: the experiment's scoring.metric");

  addCommand(program, "results", "print the scores of each run", "results demo --format csv")
    .argument("<experiment>", RESULTS_HELP)
    .addOption(testSetOption())
    .option("--correlations", "print how well the metrics agree")
    .addOption(new Option("--trials", "print the trials of tuning, with their scores on dev").conflicts("correlations"))
    .addOption(formatOption())
    .action(results);

  addCommand(
    program,
    "compare",
    "compare each cell with the baseline",
    "compare demo --metric bleu",
    "compare study --along segmentation --all-pairs",
  )
    .argument("<experiment>", RESULTS_HELP)
    .addOption(testSetOption())
    .addOption(metric)
    .option("--along <axis>", "compare along this axis alone, within each value of the others")
    .option("--against <label>", "the baseline on that axis (default: the experiment's, or the first)")
    .option("--tally", "sum the verdicts over the other axes, as wins, ties and losses")
    .addOption(new Option("--all-pairs", "the same for every two labels of the axis").conflicts("against"))
    .addOption(
      new Option("--pool <axis>", "one verdict over this axis, such as all language pairs").conflicts([
        "tally",
        "allPairs",
      ]),
    )
    .addOption(formatOption())
    .action(compare);

  addCommand(
    program,
    "report",
    "write index.html, the figures and the tables",
    "report demo --out paper/demo",
    "report results",
  )
    .argument("<experiments...>", `${RESULTS_HELP}, or a folder of exports`)
    .addOption(testSetOption())
    .addOption(metric)
    .option("--out <folder>", "default: report/NAME, or report/ inside an export; with -SET for another set than test")
    .option("--with-text", "show the sources and references beside the translations; mind their licence")
    .action(report);
}
