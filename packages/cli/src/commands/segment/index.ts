import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError, joinLines, readLineBatches, readLines, seededRandom, writeAtomically } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import { validate } from "@morphgrid/experiments";
import {
  countFileWords,
  joinPieces,
  joinTokens,
  learnSegmenter,
  lineSegmenter,
  loadSegmenter,
  METHODS,
} from "@morphgrid/segmentation";
import type { Command } from "commander";
import { z } from "zod";
import { addCommand, anyNumber, wholeNumber } from "../options.ts";
import { say, write } from "../output.ts";

const TOKENIZE_HELP = "split punctuation from words first, as experiments do";

/** A flag for each setting of a method, so that a new method needs no code here. */
function addSettingFlags(command: Command, schema: z.ZodObject): void {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  for (const [key, property] of Object.entries(properties)) {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof property === "boolean" || command.options.some(({ long }) => long === flag)) continue;
    const help = `${property.description?.replace(/^./, (letter) => letter.toLowerCase())} (default: ${property.default ?? "none"})`;
    if (property.type === "boolean") command.option(flag, help);
    else if (property.type === "string") command.option(`${flag} <text>`, help);
    else command.option(`${flag} <n>`, help, anyNumber);
  }
}

async function filter(input: string, change: (line: string) => string): Promise<void> {
  for await (const lines of readLineBatches(input)) await write(joinLines(lines.map((line) => change(line))));
}

function addLearn(segment: Command): void {
  const example = (name: string): string => `segment learn ${name} --input train.en train.fi --output ${name}.model`;
  const learn = addCommand(segment, "learn", "learn a segmenter from text", `${example("bpe")} --merges 2000`);
  for (const [name, method] of Object.entries(METHODS)) {
    const command = addCommand(learn, name, method.description, example(name))
      .requiredOption("--input <files...>", "text, plain or gzipped; - is standard input")
      .requiredOption("--output <model>", "the file to write")
      .option("--tokenize", TOKENIZE_HELP);
    addSettingFlags(command, method.learnSettings);
    command.action(async (flags: { input: string[]; output: string; tokenize?: boolean }) => {
      const settings = validate(method.learnSettings, flags, () => "segment learn");
      if (flags.input.some((path) => resolve(path) === resolve(flags.output)))
        throw new InputError(`${flags.output} is an input too.`);
      const counts = await countFileWords(flags.input, flags.tokenize ? tokenize : undefined);
      if (counts.size === 0) throw new InputError(`${flags.input.join(", ")}: no words to learn from.`);
      const { model, shortfall } = learnSegmenter(counts, { method: name, ...settings });
      mkdirSync(dirname(flags.output), { recursive: true });
      writeAtomically(flags.output, model);
      if (shortfall) say(`This text allows ${shortfall}.`);
    });
  }
}

function addApply(segment: Command): void {
  const command = addCommand(
    segment,
    "apply",
    'segment text, with "@@ " between pieces',
    "segment apply --model bpe.model --dropout 0.1 --seed 7 < train.fi",
  )
    .requiredOption("--model <model>", 'from "segment learn", or a codes file of subword-nmt')
    .option("--input <file>", "- is standard input", "-")
    .option("--seed <n>", "for dropout", wholeNumber, 1)
    .option("--tokenize", TOKENIZE_HELP);
  for (const method of Object.values(METHODS)) addSettingFlags(command, method.applySettings);
  command.action(async (flags: { model: string; input: string; seed: number; tokenize?: boolean }) => {
    const { model, input, seed, tokenize: tokenized, ...settings } = flags;
    for (const method of Object.values(METHODS)) validate(method.applySettings, settings, () => "segment apply");
    const segmenter = loadSegmenter(await readLines(model), settings, model);
    await filter(
      input,
      lineSegmenter(segmenter, { tokenizer: tokenized ? tokenize : undefined, random: seededRandom(seed) }),
    );
  });
}

export function addSegmentCommands(program: Command): void {
  const segment = addCommand(
    program,
    "segment",
    "learn, apply and undo segmentations",
    "segment apply --model bpe.model < text | morphgrid segment join",
  );
  addLearn(segment);
  addApply(segment);
  addCommand(segment, "join", "undo a segmentation", "segment join < segmented.fi")
    .option("--input <file>", "- is standard input", "-")
    .option("--tokenize", "the text was segmented with --tokenize")
    .action((flags: { input: string; tokenize?: boolean }) =>
      filter(flags.input, flags.tokenize ? joinTokens : joinPieces),
    );
}
