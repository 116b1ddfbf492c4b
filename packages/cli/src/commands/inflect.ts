import { joinLines, readLines } from "@morphgrid/common";
import { inflectWithRun } from "@morphgrid/experiments";
import { parseAttributes, parseQuery, type Query } from "@morphgrid/inflection";
import type { Device } from "@morphgrid/pipeline";
import type { Command } from "commander";
import { openRun } from "../open-run.ts";
import { addCommand, count, deviceOption } from "../options.ts";
import { say, write } from "../output.ts";

interface Flags {
  input: string;
  device: Device;
  analyse?: boolean;
  beam?: number;
}

export function addCommands(program: Command): void {
  addCommand(
    program,
    "inflect",
    "inflect words with a reinflection run's model, or tell their attributes",
    "inflect Turkish/encoder-decoder/seed1 evler pos=N,case=ABL,num=SG",
    "inflect Turkish/MADE/seed1 --analyse < words.txt",
  )
    .argument("<run>", 'as "status" names it')
    .argument("[word]", "without it, each line of the input is a word, a tab and attributes")
    .argument("[attributes...]", "of the form that you want")
    .option("--input <file>", "- is standard input", "-")
    .option("--analyse", "print each word's own attributes")
    .option("--beam <n>", "default: the run's own", count)
    .addOption(deviceOption())
    .action(async (given: string, word: string | undefined, wanted: string[], flags: Flags, command: Command) => {
      const { input, device, analyse, ...decoding } = flags;
      const read = async (): Promise<Query[]> =>
        word === undefined
          ? (await readLines(input)).map(parseQuery)
          : [{ source: word.trim(), attributes: parseAttributes(wanted.join(" ")) }];
      await write(
        joinLines(await inflectWithRun(...openRun(given, command), read, { device, analyse, decoding, say })),
      );
    });
}
