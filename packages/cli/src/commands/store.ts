import { formatBytes, plural, sum } from "@morphgrid/common";
import { findRecord, refreshJobs, stepsOfFiles } from "@morphgrid/experiments";
import { collectGarbage, exportExperiment, type GcOptions, importExperiment, updateDatabase } from "@morphgrid/store";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, EXPERIMENT_HELP, type Format, formatOption } from "../options.ts";
import { print, say } from "../output.ts";

export function addCommands(program: Command): void {
  addCommand(
    program,
    "export",
    "write results as a few compressed files, to commit or to import elsewhere",
    "export demo --out results/demo",
  )
    .argument("<experiment>", EXPERIMENT_HELP)
    .requiredOption("--out <folder>", "an earlier export there is brought up to date")
    .option("--with-text", "include the dev and test sources and references; mind their licence")
    .action(async (given: string, flags: { out: string; withText?: boolean }, command: Command) => {
      const store = storeOf(command);
      const record = await findRecord(store, given, say);
      const { finished, runs, notes } = exportExperiment(store, record, flags.out, flags);
      for (const note of notes) say(note);
      say(`Exported ${record.name} to ${flags.out}: ${finished} of ${plural(runs, "run")} finished.`);
    });

  addCommand(program, "import", "add exported results to the store, where they count as done", "import results/demo")
    .argument("<folder>", "an export")
    .option("--as <name>", "record the experiment under another name")
    .action(async (folder: string, flags: { as?: string }, command: Command) => {
      const store = storeOf(command);
      const { name, runs } = importExperiment(store, folder, flags.as);
      updateDatabase(store);
      say(
        `Imported ${name}: ${runs.filter((run) => store.hasFiles(run.steps.score)).length} of ${plural(runs.length, "run")} finished.`,
      );
    });

  addCommand(
    program,
    "gc",
    "free the disk space of steps that no recorded experiment needs",
    "gc --dry-run",
    "gc --forget old-study",
  )
    .option("--dry-run", "only show what would go")
    .option("--models", "also remove the models and prepared text of finished runs; results stay")
    .option("--results", "also remove the outputs and scores that no recorded experiment refers to")
    .option("--forget <names...>", "also remove these experiments, with their results")
    .addOption(formatOption())
    .action(async (flags: GcOptions & { format: Format }, command: Command) => {
      const store = storeOf(command);
      await refreshJobs(store);
      const removals = collectGarbage(store, { ...flags, named: await stepsOfFiles(store) });
      updateDatabase(store);
      print(flags.format, removals, () => ({
        columns: [{ title: "folder" }, { title: "size", format: formatBytes }, { title: "why" }],
        rows: removals.map(({ path, bytes, reason }) => [path, bytes, reason]),
        notes: [`${flags.dryRun ? "Would free" : "Freed"} ${formatBytes(sum(removals.map(({ bytes }) => bytes)))}.`],
      }));
    });
}
