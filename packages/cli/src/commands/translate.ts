import { joinLines, readLines } from "@morphgrid/common";
import { translateWithRun } from "@morphgrid/experiments";
import type { Device } from "@morphgrid/pipeline";
import type { Command } from "commander";
import { openRun } from "../open-run.ts";
import { addCommand, anyNumber, count, deviceOption } from "../options.ts";
import { say, write } from "../output.ts";

interface Flags {
  input: string;
  device: Device;
  conllu?: string;
  features?: boolean;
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
    .option("--features", "for a latent model: print each output word, then its form with each feature switched")
    .option("--beam <n>", "default: the run's own", count)
    .option("--length-penalty <power>", "default: the run's own", anyNumber)
    .addOption(deviceOption())
    .action(async (given: string, { input, device, conllu, features, ...decoding }: Flags, command: Command) => {
      const [store, run] = openRun(given, command);
      const request = { store, run, device, conllu, features, decoding, say };
      await write(joinLines(await translateWithRun(request, () => readLines(input))));
    });
}
