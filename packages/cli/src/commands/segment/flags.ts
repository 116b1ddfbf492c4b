import { InputError, readLines } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora/words";
import { loadSegmenter, type Segmenter, type Tokenizer, type WordCounts } from "@morphgrid/segmentation";
import { Option } from "commander";

export function tokenizeOption(): Option {
  return new Option("--tokenize", "split punctuation from words first, as experiments do");
}

export function tokenizerOf(flags: { tokenize?: boolean }): Tokenizer | undefined {
  return flags.tokenize ? tokenize : undefined;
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
