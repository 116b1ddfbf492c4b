import { joinLines, readLines } from "@morphgrid/common";
import { findRun, translateWithRun } from "@morphgrid/experiments";
import type { Command } from "commander";
import { storeOf } from "../open-store.ts";
import { addCommand, anyNumber, count, deviceOption } from "../options.ts";
import { say, write } from "../output.ts";

interface Flags {
  input: string;
  device: "auto" | "cpu" | "cuda";
  conllu?: string;
  beam?: number;
  lengthPenalty?: number;
}

export function addCommands(program: Command): void {
  addCommand(
    program,
    "translate",
    "translate raw text with a run's model, line for line",
    "translate demo/bpe/seed1 < in.txt > out.txt",
  )
    .argument("<run>", 'as "status" names it')
    .option("--input <file>", "- is standard input", "-")
    .option("--conllu <file>", "the same sentences with their words and tags, for a run that learnt from supplied ones")
    .option("--beam <n>", "default: the run's own", count)
    .option("--length-penalty <power>", "default: the run's own", anyNumber)
    .addOption(deviceOption())
    .action(async (given: string, { input, device, conllu, ...decoding }: Flags, command: Command) => {
      const store = storeOf(command);
      const run = findRun(
        store.experiments().flatMap((record) => record.runs),
        given,
      );
      await write(
        joinLines(await translateWithRun(store, run, () => readLines(input), { device, conllu, decoding, say })),
      );
    });
}
