import { joinLines, MAX_LINE_BYTES, readLineBatches, seededRandom } from "@morphgrid/common";
import { validate } from "@morphgrid/experiments/validate";
import {
  byFrequency,
  countSpacedWords,
  joinPieces,
  joinTokens,
  METHODS,
  readCounts,
  segmentFile,
} from "@morphgrid/segmentation";
import type { Command } from "commander";
import { addCommand, wholeNumber } from "../../options.ts";
import { write } from "../../output.ts";
import { addSettingFlags } from "../../setting-flags.ts";
import { addCompare } from "./compare.ts";
import { lettersOption, openModel, tokenizeOption, tokenizerOf, trustOption } from "./flags.ts";
import { addLearn } from "./learn.ts";

/** Marks can make the longest line that `apply` takes this much longer. */
const MAX_SEGMENTED_LINE_BYTES = 8 * MAX_LINE_BYTES;

interface ApplyFlags {
  model: string;
  input: string;
  seed: number;
  vocabulary?: string;
  tokenize?: boolean;
  letters?: string;
  trust?: boolean;
}

function addApply(segment: Command): void {
  const example = "segment apply --model bpe.model --dropout 0.1 --seed 7 < train.fi";
  const command = addCommand(segment, "apply", 'segment text, with "@@ " between pieces', example)
    .requiredOption(
      "--model <model>",
      'from "segment learn", subword-nmt, Morfessor (as text) or SentencePiece (.vocab)',
    )
    .option("--input <file>", "- is standard input", "-")
    .option("--seed <n>", "for --dropout and --alpha", wholeNumber, 1)
    .addOption(tokenizeOption())
    .addOption(lettersOption())
    .addOption(trustOption())
    .option("--vocabulary <file>", 'undo the merges of BPE pieces that are not in this output of "segment vocabulary"');
  for (const method of Object.values(METHODS)) addSettingFlags(command, method.applySettings);
  command.action(async ({ model, input, seed, vocabulary, tokenize, letters, trust, ...settings }: ApplyFlags) => {
    for (const method of Object.values(METHODS)) validate(method.applySettings, settings, () => "segment apply");
    const segmenter = await openModel(model, {
      trust,
      settings,
      pieceCounts: vocabulary === undefined ? undefined : await readCounts([vocabulary], "last"),
    });
    const options = { tokenizer: tokenizerOf({ tokenize, letters }), random: seededRandom(seed) };
    for await (const chunk of segmentFile(segmenter, input, options)) await write(chunk);
  });
}

function addJoin(segment: Command): void {
  addCommand(segment, "join", "undo a segmentation", "segment join < segmented.fi")
    .option("--input <file>", "- is standard input", "-")
    .option("--tokenize", "the text was segmented with --tokenize")
    .action(async ({ input, tokenize }: { input: string; tokenize?: boolean }) => {
      for await (const lines of readLineBatches(input, MAX_SEGMENTED_LINE_BYTES))
        await write(joinLines(lines.map(tokenize ? joinTokens : joinPieces)));
    });
}

function addVocabulary(segment: Command): void {
  addCommand(
    segment,
    "vocabulary",
    "count the pieces of segmented text",
    "segment vocabulary < segmented.fi > vocabulary.fi",
  )
    .option("--input <files...>", "- is standard input", ["-"])
    .action(async ({ input }: { input: string[] }) => {
      await write(
        joinLines(byFrequency(await countSpacedWords(input, MAX_SEGMENTED_LINE_BYTES)).map((entry) => entry.join(" "))),
      );
    });
}

export function addCommands(program: Command): void {
  const example = "segment apply --model bpe.model < text | morphgrid segment join";
  const segment = addCommand(program, "segment", "learn, apply, undo and compare segmentations", example);
  for (const add of [addLearn, addApply, addJoin, addVocabulary, addCompare]) add(segment);
}
