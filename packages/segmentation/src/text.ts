import { detach, type Random, readLineBatches } from "@morphgrid/common";
import { markPieces, markWords, type SpacedWords, type Split, splitMarkedWord } from "./marks.ts";
import type { Segmenter } from "./segmenter.ts";

export type Tokenizer = (line: string) => SpacedWords;

export interface LineOptions {
  /** Without one, words end at spaces only, as in subword-nmt. */
  tokenizer?: Tokenizer;
  /** Draws random segmentations, if the segmenter has any. */
  random?: Random;
}

const MAX_CACHED_WORDS = 1 << 18;

/** A function from a line to its segmented form. `joinPieces`, or `joinTokens` with a tokeniser, undoes it. */
export function lineSegmenter(segmenter: Segmenter, { tokenizer, random }: LineOptions = {}): (line: string) => string {
  const { sample } = segmenter;
  const split: Split = random && sample ? (word) => sample(word, random) : (word) => segmenter.split(word);
  const render = (word: string): string =>
    (tokenizer ? splitMarkedWord(word, split) : markPieces(split(word))).join(" ");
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

export async function countFileWords(paths: readonly string[], tokenizer?: Tokenizer): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const path of paths) {
    for await (const lines of readLineBatches(path)) {
      for (const line of lines) {
        for (const word of tokenizer ? tokenizer(line).words : line.split(" ")) {
          const count = counts.get(word);
          if (count !== undefined) counts.set(word, count + 1);
          else if (word !== "") counts.set(detach(word), 1);
        }
      }
    }
  }
  return counts;
}
