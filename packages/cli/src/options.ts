import { TABLE_FORMATS, type TableFormat } from "@morphgrid/report/table";
import { type Command, InvalidArgumentError, Option } from "commander";

export type Format = TableFormat | "json";

export const EXPERIMENT_HELP = "an experiment file, or a recorded name";
export const RESULTS_HELP = "an experiment file, a recorded name, or the folder of an export";

export function addCommand(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  morphgrid ${example}`).join("\n");
  return parent.command(usage).description(description).addHelpText("after", `\nExample:\n${lines}`);
}

/** For fixed words, which users may type in any case. */
export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (!choices.includes(text.toLowerCase())) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
    return text.toLowerCase();
  });
}

export function formatOption(): Option {
  return choiceOption("--format <format>", "how to print", ["json", ...Object.keys(TABLE_FORMATS)]).default("text");
}

export function testSetOption(): Option {
  return new Option("--on <set>", "dev, test or one of corpus.tests; choose settings on dev").default("test");
}

export function deviceOption(): Option {
  return choiceOption("--device <device>", "auto takes the GPUs if there are any", ["auto", "cpu", "cuda"]).default(
    "auto",
  );
}

export function setOption(): Option {
  return new Option("--set <key=value>", "change a setting or an axis; may be repeated").argParser(
    (value, earlier: string[] = []) => [...earlier, value],
  );
}

function numberParser(expected: string, accepts: (value: number) => boolean): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (text.trim() === "" || !Number.isFinite(value) || !accepts(value))
      throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

export const anyNumber = numberParser("a number", () => true);
export const count = numberParser("a whole number above 0", (value) => Number.isInteger(value) && value > 0);
export const wholeNumber = numberParser("a whole number", (value) => Number.isInteger(value) && value >= 0);
export const seconds = numberParser("seconds, above 0 and at most a week", (value) => value > 0 && value <= 604_800);
export const nonNegative = numberParser("a number from 0 to 100", (value) => value >= 0 && value <= 100);
