import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { InputError } from "@morphgrid/common";
import { experimentTemplate, presetNames } from "@morphgrid/experiments";
import type { Command } from "commander";
import { addCommand, choiceOption } from "../options.ts";
import { say } from "../output.ts";

interface Flags {
  source?: string;
  target?: string;
  train?: string[];
  dev?: string[];
  test?: string[];
  preset: string;
}

export function addCommands(program: Command): void {
  addCommand(
    program,
    "init",
    "write a commented experiment file for your corpus",
    "init study.yaml --source en --target fi --train train.en train.fi",
  )
    .argument("[file]", "the file to write", "experiment.yaml")
    .option("--source <language>", "such as en")
    .option("--target <language>", "such as fi")
    .option("--train <files...>", "one file with both languages, or the source file and the target file")
    .option("--dev <files...>", "likewise (default: drawn from train)")
    .option("--test <files...>", "likewise (default: drawn from train)")
    .addOption(choiceOption("--preset <name>", "the size of the model", presetNames()).default("tiny"))
    .action(async (file: string, flags: Flags) => {
      if (existsSync(file)) throw new InputError(`${file} is there already. Name another file.`);
      if (flags.train && !(flags.source && flags.target))
        throw new InputError("Name the corpus's languages with --source and --target.");
      const text = await experimentTemplate({ ...flags, relate: (path) => relative(dirname(file), path) });
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: "wx" });
      say(`Wrote ${file}. ${flags.train ? "Next" : "Fill in its corpus, then"}: morphgrid run ${file} --dry-run`);
    });
}
