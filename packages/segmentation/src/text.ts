import { detach, type Random } from "@morphgrid/common";
import { markWords, type SpacedWords, type Split, showPieces, splitMarkedWord } from "./marks.ts";
import type { Segmenter } from "./segmenter.ts";

export type Tokenizer = (line: string) => SpacedWords;

export interface LineOptions {
  /** Without one, words end at spaces only, as in subword-nmt. */
  tokenizer?: Tokenizer;
  /** Draws random segmentations, if the segmenter has any. */
  random?: Random;
}

export const MAX_CACHED_WORDS = 1 << 18;

/** A function from a line to its segmented form. `joinPieces`, or `joinTokens` with a tokeniser, undoes it. */
export function lineSegmenter(segmenter: Segmenter, { tokenizer, random }: LineOptions = {}): (line: string) => string {
  const { sample } = segmenter;
  const split: Split = random && sample ? (word) => sample(word, random) : (word) => segmenter.split(word);
  const render = (word: string): string =>
    tokenizer ? splitMarkedWord(word, split).join(" ") : showPieces(split(word));
  const segment = random && sample ? render : cached(render);
  if (!tokenizer) {
    return (line) =>
      line
        .split(" ")
        .map((word) => word && segment(word))
        .join(" ");
  }
  return (line) => {
    const sentence = tokenizer(line);
    const { spaces } = sentence;
    const gap = (i: number): string => spaces[i] || (i < sentence.words.length ? " " : "");
    return markWords(sentence).reduce((text, word, i) => text + segment(word) + gap(i + 1), spaces[0]);
  };
}

function cached(render: (word: string) => string): (word: string) => string {
  const cache = new Map<string, string>();
  return (word) => {
    let text = cache.get(word);
    if (text === undefined) {
      if (cache.size === MAX_CACHED_WORDS) cache.clear();
      const key = detach(word);
      text = render(key);
      cache.set(key, text);
    }
    return text;
  };
}

/** The words that a segmenter sees in a line. */
export function wordsOf(line: string, tokenizer?: Tokenizer): readonly string[] {
  if (tokenizer) return tokenizer(line).words;
  const fields = line.split(" ");
  return fields.includes("") ? fields.filter(Boolean) : fields;
}

/** Readies a segmenter for the words of these lines, if it needs that. */
export async function prepareLines(
  segmenter: Segmenter,
  lines: readonly string[],
  tokenizer?: Tokenizer,
): Promise<void> {
  await segmenter.prepare?.(lines.flatMap((line) => wordsOf(line, tokenizer)));
}
