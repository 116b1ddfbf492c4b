import { InputError, readLines } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora/words";
import { loadSegmenter, type Segmenter, type Tokenizer, type WordCounts } from "@morphgrid/segmentation";
import { type Command, Option } from "commander";
import { z } from "zod";
import { anyNumber, choiceOption } from "../../options.ts";

export function tokenizeOption(): Option {
  return new Option("--tokenize", "split punctuation from words first, as experiments do");
}

export function tokenizerOf(flags: { tokenize?: boolean }): Tokenizer | undefined {
  return flags.tokenize ? tokenize : undefined;
}

export function trustOption(): Option {
  return new Option("--trust", "let a model of the command method run its shell command");
}

/** A flag for each setting of a method, so that a new method needs no code here. */
export function addSettingFlags(command: Command, schema: z.ZodObject, files: Record<string, string> = {}): void {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input" });
  for (const [key, property] of Object.entries(properties)) {
    const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (typeof property === "boolean" || command.options.some(({ long }) => long === flag)) continue;
    const { type, description = "", default: standard } = property;
    const shown = typeof standard === "number" || typeof standard === "string" ? ` (default: ${standard})` : "";
    const help = description.replace(/^.(?![A-Z])/, (letter) => letter.toLowerCase()) + shown;
    const value = key in files ? "file" : "text";
    if (property.enum) command.addOption(choiceOption(`${flag} <name>`, help, property.enum.map(String)));
    else if (type === "boolean") command.option(flag, help);
    else if (type === "string") command.option(`${flag} <${value}>`, help);
    else if (type === "array") command.option(`${flag} <${value}...>`, help);
    else command.option(`${flag} <n>`, help, anyNumber);
  }
}

/** A model may come from anyone, so its command runs only if the user says so. */
export async function openModel(
  path: string,
  { trust, settings, pieceCounts }: { trust?: boolean; settings?: Record<string, unknown>; pieceCounts?: WordCounts },
): Promise<Segmenter> {
  const segmenter = loadSegmenter(await readLines(path), settings, { name: path, pieceCounts });
  if (segmenter.command === undefined || trust) return segmenter;
  throw new InputError(
    `${path} runs the shell command ${JSON.stringify(segmenter.command)}. Add --trust to allow that.`,
  );
}
