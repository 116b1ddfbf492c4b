import { plural } from "@morphgrid/common";
import { cancelExperiment, describeOpen, findLogs, findName, findRecord, refreshJobs } from "@morphgrid/experiments";
import type { Table } from "@morphgrid/report";
import { runState, type Status, updateDatabase } from "@morphgrid/store";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, EXPERIMENT_HELP, type Format, formatOption } from "../options.ts";
import { print, say } from "../output.ts";

const STATUSES: Status[] = ["done", "running", "queued", "pending", "failed"];

export function addCommands(program: Command): void {
  addCommand(program, "status", "show progress and failures", "status", "status demo")
    .argument("[experiment]", `${EXPERIMENT_HELP} (default: a summary of all)`)
    .addOption(formatOption())
    .action(status);

  addCommand(program, "logs", "print logs", "logs demo/bpe/seed1", "logs demo")
    .argument("<what>", "a run, a step's key, or an experiment (its failed and running steps)")
    .option("--step <kind>", "only steps of this kind, such as train")
    .action(async (given: string, flags: { step?: string }, command: Command) => {
      const logs = await findLogs(storeOf(command), given, flags.step);
      if (logs.length === 0)
        say("No logs. For an experiment, only failed and running steps are shown; name a run to see all of its steps.");
      process.stdout.write(logs.join("\n"));
    });

  addCommand(program, "cancel", "stop an experiment's commands and Slurm jobs, keeping checkpoints", "cancel demo")
    .argument("<experiment>", EXPERIMENT_HELP)
    .action(async (given: string, _flags: object, command: Command) => {
      const store = storeOf(command);
      const { commands, jobs } = await cancelExperiment(store, store.experiment(await findName(store, given)));
      const stopped = [commands > 0 && plural(commands, "command"), jobs > 0 && plural(jobs, "Slurm job")].filter(
        Boolean,
      );
      say(
        stopped.length > 0
          ? `Stopped ${stopped.join(" and ")}. Run the experiment again to go on.`
          : "Nothing was running.",
      );
    });
}

async function status(given: string | undefined, { format }: { format: Format }, command: Command): Promise<void> {
  const store = storeOf(command);
  const records = given ? [await findRecord(store, given, say)] : store.experiments();
  if (records.length === 0) say(`No experiment is recorded in ${store.root}.`);
  if (!(await refreshJobs(store))) say("Slurm does not answer here, so queued jobs may have ended since.");
  updateDatabase(store);
  const runs = records.flatMap(({ name, runs }) =>
    runs.map((run) => ({ experiment: name, run: run.name, ...runState(store, run) })),
  );
  const byRun = (): Table => ({
    columns: [{ title: "run" }, { title: "status" }, { title: "detail" }],
    rows: runs.map((run) => [run.run, run.status, run.detail ?? null]),
    notes: describeOpen(records[0], store),
  });
  const byExperiment = (): Table => ({
    columns: [{ title: "experiment" }, ...STATUSES.map((title) => ({ title, format: String }))],
    rows: records.map(({ name }) => [
      name,
      ...STATUSES.map((wanted) => runs.filter((run) => run.experiment === name && run.status === wanted).length),
    ]),
    notes: runs.filter((run) => run.status === "failed").map((run) => `${run.run} failed at ${run.detail}`),
  });
  print(format, runs, given ? byRun : byExperiment);
}
