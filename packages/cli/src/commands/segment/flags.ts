import { InputError, readLines } from "@morphgrid/common";
import { tokenizerFor } from "@morphgrid/corpora/words";
import { loadSegmenter, type Segmenter, type Tokenizer, type WordCounts } from "@morphgrid/segmentation";
import { InvalidArgumentError, Option } from "commander";

export function tokenizeOption(): Option {
  return new Option("--tokenize", "split punctuation from words first, as experiments do");
}

export function lettersOption(): Option {
  return new Option("--letters <signs>", "signs that the language uses as letters, as corpus.letters").argParser(
    (text) => {
      if (/[\s&￭]/.test(text)) throw new InvalidArgumentError("A space, & or ￭ cannot be a letter.");
      return text;
    },
  );
}

export function tokenizerOf(flags: { tokenize?: boolean; letters?: string }): Tokenizer | undefined {
  if (flags.letters && !flags.tokenize) throw new InputError("--letters is about --tokenize: add that.");
  return flags.tokenize ? tokenizerFor(flags.letters) : undefined;
}

export function trustOption(): Option {
  return new Option("--trust", "let a model of the command method run its shell command");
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
