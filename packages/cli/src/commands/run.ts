import { InputError, plural } from "@morphgrid/common";
import { findExperiment, loadProfile, type Plan, runExperiment, runJobFile } from "@morphgrid/experiments";
import type { Device, StepCounts } from "@morphgrid/pipeline";
import { comparisonTable, describeChoices, onSet, writeReport } from "@morphgrid/report";
import { compareCells, findSet, readTrials, studyOn } from "@morphgrid/results";
import { type ExperimentRecord, type Store, storeArchive } from "@morphgrid/store";
import type { Command } from "commander";
import { continueInBackground } from "../detach.ts";
import { storeOf } from "../open-store.ts";
import {
  addCommand,
  choiceOption,
  count,
  deviceOption,
  type Format,
  formatOption,
  seconds,
  setOption,
  testSetOption,
} from "../options.ts";
import { EXIT, print, say, shortPath } from "../output.ts";
import { withProgress } from "../progress.ts";
import { stopSignal } from "../signals.ts";
import { dryRun } from "./dry-run.ts";

interface Flags {
  set?: string[];
  on: string;
  dryRun?: boolean;
  executor?: "local" | "slurm";
  profile?: string;
  detach?: boolean;
  jobs?: number;
  threads?: number;
  device: Device;
  runsPerGpu?: number;
  models?: boolean;
  checkpointEvery: number;
  hangTimeout: number;
  format: Format;
}

export function addCommands(program: Command): void {
  addCommand(
    program,
    "run",
    "run what is not done yet, then print the comparison",
    "run demo",
    "run study.yaml --set training.maxEpochs=2 --dry-run",
  )
    .argument("<experiment>", 'an experiment file, a recorded name, or "demo"')
    .addOption(setOption())
    .addOption(testSetOption())
    .option("--dry-run", "show the cells and which steps are done, and run nothing")
    .option("--jobs <n>", "steps at once (default: one for each core)", count)
    .option("--threads <n>", "CPU threads for each run (default: the cores, shared out)", count)
    .addOption(deviceOption())
    .option("--runs-per-gpu <n>", "runs that share a GPU (default: 4 small models, or 1 large)", count)
    .addOption(
      choiceOption("--executor <name>", "where steps run (default: local, or slurm with --profile)", [
        "local",
        "slurm",
      ]),
    )
    .option("--profile <file>", "what to ask Slurm for")
    .option("--detach", "check the input, start the work and return")
    .option("--models", "also train finished runs whose models were not imported, or were removed")
    .option("--checkpoint-every <seconds>", "time between checkpoints", seconds, 60)
    .option("--hang-timeout <seconds>", "give up on a worker that is silent for this long", seconds, 900)
    .addOption(formatOption())
    .action(run);

  program
    .command("slurm-job <file>", { hidden: true })
    .action(async (file: string, _flags: object, command: Command) => {
      const context = { store: storeOf(command), signal: stopSignal() };
      if (!(await withProgress((observe) => runJobFile(file, { ...context, observe })))) process.exitCode = EXIT.failed;
    });
}

async function run(given: string, flags: Flags, command: Command): Promise<void> {
  const store = storeOf(command);
  const experiment = await findExperiment(store, given, flags.set ?? [], say);
  if (flags.profile && flags.executor === "local")
    throw new InputError("--profile is for Slurm, not for --executor local.");
  const slurm = flags.executor === "slurm" || flags.profile ? await loadProfile(flags.profile) : undefined;
  if (flags.dryRun) return dryRun(experiment, store, flags.format, flags.models);

  const options = {
    ...flags,
    slurm,
    checkpointSeconds: flags.checkpointEvery,
    hangSeconds: flags.hangTimeout,
    inspect: ({ record }: Plan) => void findSet(record, flags.on),
    signal: stopSignal(),
  };
  const { plan, steps } = await withProgress((observe) => runExperiment(experiment, store, { ...options, observe }));
  const { name } = plan.record;
  if (steps.submitted > 0 && !slurm)
    say(`Running in the background. The log is ${shortPath(await continueInBackground(store, name))}.`);
  say(summarise(name, steps));
  const ended = steps.submitted + steps.stopped === 0;
  if (steps.failed > 0) process.exitCode = EXIT.failed;
  else if (steps.stopped > 0 || (!ended && !flags.detach)) process.exitCode = EXIT.interrupted;
  const report = ended ? await showResults(store, plan.record, flags) : null;
  if (flags.format === "json") console.log(JSON.stringify({ steps, report }, null, 2));
}

function summarise(name: string, { total, cached, ran, failed, blocked, stopped, submitted }: StepCounts): string {
  const counts = {
    "already done": cached,
    ran,
    failed,
    "blocked by a failure": blocked,
    stopped,
    "under way": submitted,
  };
  const parts = Object.entries(counts).flatMap(([words, number]) => (number > 0 ? `${number} ${words}` : []));
  const advice = [
    failed > 0 && `"morphgrid logs ${name}" shows the failures.`,
    stopped > 0 && "Run the same command to go on.",
    submitted > 0 && `See "morphgrid status ${name}", or stop with "morphgrid cancel ${name}".`,
  ];
  return [`${plural(total, "step")}: ${parts.join(", ")}.`, ...advice.filter(Boolean)].join(" ");
}

async function showResults(store: Store, record: ExperimentRecord, { format, on }: Flags): Promise<string> {
  const study = studyOn(storeArchive(store, record), on);
  if (format !== "json")
    print(format, undefined, () => onSet(study, comparisonTable(record, compareCells(study, record.metric))));
  for (const choice of describeChoices(readTrials(study))) say(choice);
  const page = await writeReport(study, store.path("reports", record.name), {
    metric: record.metric,
    screenOnly: true,
  });
  say(`Report: ${shortPath(page)}`);
  return page;
}
