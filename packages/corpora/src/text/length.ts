import type { Tokenizer } from "./words.ts";

/**
 * For scripts without spaces between words: the characters, marks included, that take the place of an English word in NTREX.
 * No dictionary is asked, so that the same pairs are kept on every machine.
 */
const UNSPACED: [script: RegExp, perWord: number][] = [
  [/\p{sc=Han}+/gu, 1.6],
  [/[\p{sc=Hiragana}\p{sc=Katakana}ー]+/gu, 2.8],
  [/[\p{sc=Thai}\p{sc=Lao}]+/gu, 5.5],
  [/[\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]+/gu, 7.5],
];
/** For scripts whose characters are syllables or words: the Latin letters that one stands for. */
const DENSE: [script: RegExp, letters: number][] = [
  [/\p{sc=Han}+/gu, 3.5],
  [
    /[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Ethiopic}\p{sc=Yi}\p{sc=Canadian_Aboriginal}\p{sc=Cherokee}]+/gu,
    2,
  ],
];
const MAYBE_EITHER = /[\u0e00-\u1dff\u2e80-\uffff]/;

export function lengthInWords(text: string, tokenize: Tokenizer): number {
  let words = 0;
  let rest = text.replaceAll("\u200b", "");
  for (const [script, perWord] of MAYBE_EITHER.test(text) ? UNSPACED : [])
    rest = rest.replace(script, (run) => {
      words += run.length / perWord;
      return " ";
    });
  return words + tokenize(rest).words.length;
}

export function lengthInLetters(text: string): number {
  let { length } = text;
  for (const [script, letters] of MAYBE_EITHER.test(text) ? DENSE : [])
    for (const [run] of text.matchAll(script)) length += (letters - 1) * run.length;
  return length;
}
