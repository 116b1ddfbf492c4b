import { join } from "node:path";
import { exportModel } from "@morphgrid/experiments";
import type { Command } from "commander";
import { openRun } from "../open-run.ts";
import { addCommand, choiceOption } from "../options.ts";
import { say } from "../output.ts";

export function addCommands(program: Command): void {
  const example = "model export demo/bpe/seed1 --to ctranslate2 --out translator";
  const model = addCommand(program, "model", "take a run's model out of morphgrid", example);
  addCommand(model, "export", "write it with its tokenizers and a script that translates", example)
    .argument("<run>", 'as "status" names it')
    .addOption(choiceOption("--to <format>", "what is to run it", ["ctranslate2"]).default("ctranslate2"))
    .requiredOption("--out <folder>", "a new folder")
    .action(async (given: string, { out }: { out: string }, command: Command) => {
      await exportModel(...openRun(given, command), out, say);
      say(
        `Wrote ${out}. After "pip install ctranslate2 tokenizers", run: python ${join(out, "translate.py")} < in.txt`,
      );
    });
}
