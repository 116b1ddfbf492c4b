import { isBlank } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import type { CleanSettings } from "../settings.ts";
import { lengthInLetters, lengthInWords } from "../text/length.ts";
import type { Tokenizer } from "../text/words.ts";

/** Why a pair of the training file is not trained on. */
const DROP_REASONS = {
  faulty: "in misaligned or swapped stretches",
  empty: "empty on a side",
  tooLong: "too long",
  ratio: "sides too unequal in length",
  duplicate: "duplicates",
  heldOut: "held out for dev or test",
  exactOverlap: "repeating a dev or test sentence",
  normalisedOverlap: "repeating a dev or test sentence but for case, spacing or punctuation",
  beyondSize: "beyond the chosen size",
} as const;

export type DropReason = keyof typeof DROP_REASONS;

/** What makes a pair unfit to train on, if anything. It looks at words, so all cells agree. */
export function findFault(
  { source, target }: Pair,
  limits: CleanSettings,
  tokenize: Tokenizer,
): DropReason | undefined {
  if (isBlank(source) || isBlank(target)) return "empty";
  const [first, second] = [lengthInLetters(source), lengthInLetters(target)];
  const longer = Math.max(first, second);
  const isWordy = (text: string): boolean =>
    text.length > limits.maxWords && lengthInWords(text, tokenize) > limits.maxWords;
  if (longer > limits.maxCharacters || isWordy(source) || isWordy(target)) return "tooLong";
  return longer > limits.maxRatio * Math.min(first, second) ? "ratio" : undefined;
}

/** "3 too long, 1 empty on a side". */
export function describeDrops(dropped: Partial<Record<DropReason, number>>): string {
  return (Object.keys(DROP_REASONS) as DropReason[])
    .filter((reason) => dropped[reason])
    .map((reason) => `${dropped[reason]?.toLocaleString("en")} ${DROP_REASONS[reason]}`)
    .join(", ");
}
