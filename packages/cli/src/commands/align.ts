import { resolve } from "node:path";
import { describeError, InputError, joinLines, writeStreamAtomically } from "@morphgrid/common";
import {
  formatAligner,
  formatPharaoh,
  loadAligner,
  openCorpus,
  type Pair,
  tokenize,
  trainAligner,
  type WordPair,
} from "@morphgrid/corpora";
import type { Command } from "commander";
import { type CorpusFlags, type InputFlags, inputOf, withInputFiles, withLanguages } from "../corpus-options.ts";
import { addCommand, count, nonNegative } from "../options.ts";
import { write } from "../output.ts";

function wordsOf({ source, target }: Pair, tokenized: boolean): WordPair {
  const split = (text: string): string[] => (tokenized ? tokenize(text).words : (text.match(/[^ \t]+/g) ?? []));
  return [split(source), split(target)];
}

async function train(
  files: string[],
  flags: CorpusFlags & { output: string; tokenize?: boolean; iterations: number; tension: number },
): Promise<void> {
  if (files.some((path) => resolve(path) === resolve(flags.output)))
    throw new InputError(`${flags.output} is an input too.`);
  const corpus = await openCorpus(inputOf(files, flags), flags);
  const { tokenize = false } = flags;
  async function* batches(): AsyncGenerator<WordPair[]> {
    for await (const pairs of corpus.read()) yield pairs.map((pair) => wordsOf(pair, tokenize));
  }
  await writeStreamAtomically(flags.output, formatAligner({ model: await trainAligner(batches(), flags), tokenize }));
}

async function apply(files: string[], flags: InputFlags & { model: string; withWords?: boolean }): Promise<void> {
  const { model, tokenize } = await loadAligner(flags.model);
  const corpus = await openCorpus(inputOf(files, flags), model.settings);
  function alignPair(pair: Pair): string {
    const words = wordsOf(pair, tokenize);
    try {
      return [...(flags.withWords ? words.map((side) => side.join(" ")) : []), formatPharaoh(model.align(words))].join(
        "\t",
      );
    } catch (error) {
      throw new InputError(describeError(error, `${corpus.name}:${pair.line}`));
    }
  }
  for await (const pairs of corpus.read()) await write(joinLines(pairs.map(alignPair)));
}

export function addCommands(program: Command): void {
  const training = "align train train.en train.fi --source en --target fi --output en-fi.aligner";
  const align = addCommand(program, "align", "align the words of sentence pairs", training);

  withLanguages(withInputFiles(addCommand(align, "train", "learn a word aligner from a corpus", training)))
    .requiredOption("--output <model>", "the file to write")
    .option("--tokenize", "split punctuation from words, as experiments do (default: split on spaces)")
    .option("--iterations <n>", "of expectation maximisation", count, 5)
    .option("--tension <n>", "how strongly links keep to the diagonal; 0 ignores word order", nonNegative, 4)
    .action(train);

  withInputFiles(
    addCommand(
      align,
      "apply",
      "print each pair's links as SOURCE-TARGET positions, from 0",
      "align apply test.en test.fi --model en-fi.aligner",
    ),
  )
    .requiredOption("--model <model>", 'from "align train"')
    .option("--with-words", "print the source words and target words first, separated by tabs")
    .action(apply);
}
