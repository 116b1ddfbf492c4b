import { lowercase } from "@morphgrid/common";

/** Words and the spacing around them: `spaces[i]` precedes `words[i]`, and one more ends the line. */
export interface Sentence {
  words: string[];
  spaces: string[];
}

// Marks and format characters (such as the zero-width joiners) belong to the letter before them.
const RUN = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*`;
// Analysers need Tom'a, linja-auto, EU:n and 3.5 whole.
const LINK = String.raw`['’:-]|(?<=\p{N})[.,](?=\p{N})`;
const WORD = new RegExp(String.raw`${RUN}(?:(?:${LINK})${RUN})*|\P{White_Space}[\p{M}\p{Cf}]*`, "gu");

/** Splits punctuation and symbols from words. `detokenize` gives the text back exactly. */
export function tokenize(text: string): Sentence {
  const words: string[] = [];
  const spaces: string[] = [];
  let end = 0;
  WORD.lastIndex = 0;
  for (let match = WORD.exec(text); match; match = WORD.exec(text)) {
    spaces.push(text.slice(end, match.index));
    words.push(match[0]);
    end = WORD.lastIndex;
  }
  spaces.push(text.slice(end));
  return { words, spaces };
}

export function detokenize({ words, spaces }: Sentence): string {
  return words.reduce((text, word, i) => text + word + spaces[i + 1], spaces[0]);
}

export function countWords(text: string): number {
  let count = 0;
  WORD.lastIndex = 0;
  while (WORD.test(text)) count++;
  return count;
}

/** What is left of a sentence without case, spacing and punctuation, for finding repeats. */
export function normalize(text: string, language: string): string {
  return lowercase(text.normalize("NFKC"), language).replace(/[^\p{L}\p{N}\p{M}]+/gu, "") || text.trim();
}
