import { mkdirSync, type Stats, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { displayName, InputError, writeAtomically } from "@morphgrid/common";
import { validate } from "@morphgrid/experiments/validate";
import type { Table } from "@morphgrid/report/table";
import {
  describeFacts,
  type Learned,
  learnSegmenter,
  METHODS,
  type Method,
  type MethodSettings,
  readCounts,
  readTrainingText,
  splitPairs,
  type TrainingText,
} from "@morphgrid/segmentation";
import type { Command } from "commander";
import { addCommand, type Format, formatOption } from "../../options.ts";
import { print, say } from "../../output.ts";
import { addSettingFlags } from "../../setting-flags.ts";
import { lettersOption, tokenizeOption, tokenizerOf } from "./flags.ts";

interface Flags {
  input: string[];
  output: string;
  format: Format;
  tokenize?: boolean;
  letters?: string;
  counts?: boolean;
  source?: string[];
}

const EXAMPLES: Record<string, string> = {
  bpe: "--input train.en train.tr --merges 2000",
  hybrid: "--input train.tr --language tr --analyser tur.automorf.bin --split-suffixes",
  aligned: "--input train.tr --source train.en --tokenize",
  command: "--input train.tr --files mine.py --learn 'python3 mine.py learn' --apply 'python3 mine.py apply'",
};

function checkPaths(method: Method, flags: Flags, settingFiles: readonly string[]): void {
  const { input, source = [], output } = flags;
  const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });
  if (output === "-" || statOf(output)?.isDirectory())
    throw new InputError(`--output needs a file's name, not ${output}.`);
  if ([...input, ...source, ...settingFiles].some((path) => resolve(path) === resolve(output))) {
    throw new InputError(`${output} is an input too.`);
  }
  if (flags.source && source.length !== input.length)
    throw new InputError("--source needs one file for each file of --input.");
  const pipe = input.find((path) => path === "-" || statOf(path)?.isFile() === false);
  if (pipe && method.reads && !flags.counts) {
    throw new InputError(`${displayName(pipe)}: this method reads its input twice, so that must be a file.`);
  }
}

async function readText(flags: Flags): Promise<TrainingText> {
  const { input, source } = flags;
  const tokenizer = tokenizerOf(flags);
  if (flags.counts) return { counts: await readCounts(input, "first") };
  return {
    ...(await readTrainingText(input, tokenizer)),
    async *pairs() {
      const { readAligned } = await import("@morphgrid/corpora");
      for (const [file, path] of (source ?? []).entries())
        yield* splitPairs(readAligned([path, input[file]]), tokenizer);
    },
  };
}

/** A model's curve, if it has one, or else its single numbers. */
function factsTable(facts: Learned["facts"]): Table {
  const curve = Object.values(facts).find((value) => Array.isArray(value));
  const rows = curve ?? [facts as Record<string, number>];
  const format = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  return {
    columns: Object.keys(rows[0]).map((title) => ({ title, format })),
    rows: rows.map((row) => Object.values(row)),
    notes: curve && [`Chosen: ${describeFacts(facts)}.`],
  };
}

export function addLearn(segment: Command): void {
  const example = (name: string): string =>
    `segment learn ${name} ${EXAMPLES[name] ?? "--input train.en train.tr"} --output ${name}.model`;
  const learn = addCommand(segment, "learn", "learn a segmenter from text", example("bpe"));
  for (const [name, method] of Object.entries(METHODS)) {
    const command = addCommand(learn, name, method.description, example(name))
      .requiredOption("--input <files...>", "text, plain or compressed; - is standard input")
      .requiredOption("--output <model>", "the file to write")
      .addOption(tokenizeOption())
      .addOption(lettersOption());
    if (method.reads === "pairs")
      command.requiredOption("--source <files...>", "the input's translations, line for line");
    else command.option("--counts", 'the input is a word list, with lines such as "12 evler"');
    addSettingFlags(command, method.learnSettings, method.files);
    command.addOption(formatOption()).action(async (flags: Flags) => {
      const settings = { method: name, ...validate(method.learnSettings, flags, () => "segment learn") };
      const settingFiles = Object.keys(method.files ?? {}).flatMap((key) => (settings as MethodSettings)[key] ?? []);
      checkPaths(method, flags, settingFiles.map(String));
      const text = await readText(flags);
      if (text.counts.size === 0) throw new InputError(`${flags.input.join(", ")}: no words to learn from.`);
      const { model, facts, shortfall } = await learnSegmenter(text, settings);
      mkdirSync(dirname(flags.output), { recursive: true });
      writeAtomically(flags.output, model);
      if (Object.keys(facts).length > 0 || flags.format === "json") print(flags.format, facts, () => factsTable(facts));
      if (shortfall) say(`This text allows ${shortfall}.`);
    });
  }
}
