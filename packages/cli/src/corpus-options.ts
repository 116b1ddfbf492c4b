import { InputError } from "@morphgrid/common";
import { type Languages, languageSchema, PAIR_FORMATS, type PairFormat, type PlainInput } from "@morphgrid/corpora";
import { type Command, InvalidArgumentError } from "commander";
import { choiceOption } from "./options.ts";

export interface InputFlags {
  columns?: [number, number];
  inputFormat?: PairFormat;
}

export type CorpusFlags = Languages & InputFlags;

const FILES_HELP = "one file with both languages, or the source file and the target file";

export function language(text: string): string {
  if (!languageSchema.safeParse(text).success)
    throw new InvalidArgumentError("Expected a language code, such as en or fi.");
  return text;
}

function columns(text: string): [number, number] {
  const match = /^([1-9]\d*)[, ]+([1-9]\d*)$/.exec(text);
  if (!match) throw new InvalidArgumentError("Expected two column numbers, such as 2,3.");
  return [Number(match[1]), Number(match[2])];
}

export function withLanguages(command: Command): Command {
  return command
    .requiredOption("--source <language>", "such as en", language)
    .requiredOption("--target <language>", "such as fi", language);
}

export function withInputFiles(command: Command): Command {
  return command
    .argument("<files...>", FILES_HELP)
    .option("--columns <source,target>", "for a table, counted from 1", columns)
    .addOption(choiceOption("--input-format <format>", "default: from the file's name", Object.keys(PAIR_FORMATS)));
}

export function inputOf(
  [first, second, ...others]: readonly string[],
  { columns, inputFormat }: InputFlags = {},
): PlainInput {
  if (others.length > 0) throw new InputError(`Give ${FILES_HELP}.`);
  if (second && (columns || inputFormat))
    throw new InputError("--columns and --input-format are for one file with both languages.");
  return second ? { source: first, target: second } : { file: first, columns, format: inputFormat };
}
