import { collectJobFolder, findExperiment, writeJobFolder } from "@morphgrid/experiments";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, EXPERIMENT_HELP, setOption } from "../options.ts";
import { say } from "../output.ts";
import { withProgress } from "../progress.ts";
import { stopSignal } from "../signals.ts";

export function addCommands(program: Command): void {
  const write = "job write study.yaml bpe/seed1 --out job";
  const job = addCommand(program, "job", "train a run on a machine that has Python and PyTorch but no Node", write);

  addCommand(job, "write", "write a run's job folder, with its data and the worker", write)
    .argument("<experiment>", EXPERIMENT_HELP)
    .argument("<run>", "such as bpe/seed1")
    .requiredOption("--out <folder>", "a new folder")
    .addOption(setOption())
    .action(async (given: string, run: string, flags: { out: string; set?: string[] }, command: Command) => {
      const store = storeOf(command);
      const experiment = await findExperiment(store, given, flags.set ?? [], say);
      await withProgress((observe) =>
        writeJobFolder(experiment, run, flags.out, { store, observe, signal: stopSignal() }),
      );
      say(
        `Wrote ${flags.out}. Inside it, run "python -m morphgrid_worker ." and then bring it back with "morphgrid job collect".`,
      );
    });

  addCommand(job, "collect", "take the model of a finished job folder into the store", "job collect job")
    .argument("<folders...>")
    .action(async (folders: string[], _flags: object, command: Command) => {
      for (const folder of folders) say(`Collected ${await collectJobFolder(folder, storeOf(command))}.`);
      say("Run the experiment to translate and score.");
    });
}
