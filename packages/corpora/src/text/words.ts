import { lowercase } from "@morphgrid/common";

/** Words and the spacing around them: `spaces[i]` precedes `words[i]`, and one more ends the line. */
export interface Sentence {
  words: string[];
  spaces: string[];
}

export type Tokenizer = (text: string) => Sentence;

/** Scripts without spaces, whose words come from ICU's dictionaries. */
const UNSPACED = String.raw`[[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ〆]&&[\p{L}\p{M}]]`;
/** Tone letters and other signs that Unicode's word rules count as letters. */
const LETTER_SIGNS = String.raw`\u02c2-\u02c5\u02d2-\u02d7\u02de\u02df\u02e5-\u02eb\u02ed\u02ef-\u02ff\u055a-\u055c\u055e\u058a\u05f3\ua708-\ua716\ua720\ua721\ua789\ua78a\uab5b`;
/** Marks and format characters, such as the zero-width joiners, belong to what stands before them. */
const EXTEND = String.raw`[[\p{M}\p{Cf}\p{Emoji_Modifier}]&&[^\u200b]]`;
/** What Unicode lets stand inside a word or a number. Our own first rule is for analysers, which need 5'te and linja-auto whole. */
const LINK = [
  "['’:\\-]",
  String.raw`(?<=[\p{L}\p{M}])[.‘·\u0387\u055f\u05f4\u2024\u2027](?=\p{L})`,
  String.raw`(?<=\p{N})[.,;‘\u060c\u066b\u066c](?=\p{N})`,
  String.raw`(?<=\p{sc=Hebrew})"(?=\p{sc=Hebrew})`,
].join("|");
/** Tibetan's syllable mark, Ethiopic's word space and the zero-width space end a word, and are none themselves. */
const ENDING = String.raw`[\u0f0b\u0f0c\u1361\u200b]?`;
const SYMBOL = String.raw`(?:\p{RI}\p{RI}|\P{White_Space})(?:\u200d\p{Extended_Pictographic}|${EXTEND})*`;
/** The segmenter takes the square of a text's length. */
const UNSPACED_RUN = `${UNSPACED}[${UNSPACED}${EXTEND}]{0,1000}`;

const IS_UNSPACED = new RegExp(UNSPACED, "v");
const MAYBE_UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u2e80-\uffff]/;
let dictionaries: Intl.Segmenter | undefined;

export function hasUnspacedScript(text: string): boolean {
  return MAYBE_UNSPACED.test(text) && IS_UNSPACED.test(text);
}

/** Whatever depends on the dictionaries has this in its key. */
export const DICTIONARIES: string = `ICU ${process.versions.icu?.split(".")[0]}`;

/** It keeps to what Oniguruma has too, since exported models take it along. */
export function wordPattern(letters: string): RegExp {
  const named = Array.from(letters, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`).join("");
  const letter = String.raw`[[\p{L}\p{N}\p{Pc}${LETTER_SIGNS}${named}]&&[^${UNSPACED}]]`;
  const run = `${letter}[${letter}${EXTEND}]*`;
  return new RegExp(`(?:${run}(?:(?:${LINK})${run})*|${UNSPACED_RUN}|${SYMBOL})${ENDING}`, "gv");
}

/** A tokeniser whose words are a pattern's matches. */
export function splitBy(pattern: RegExp): Tokenizer {
  return (text) => {
    const words: string[] = [];
    const spaces: string[] = [];
    let end = 0;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      spaces.push(text.slice(end, match.index));
      words.push(match[0]);
      end = pattern.lastIndex;
    }
    spaces.push(text.slice(end));
    return { words, spaces };
  };
}

function byDictionaries({ words, spaces }: Sentence): Sentence {
  dictionaries ??= new Intl.Segmenter("en", { granularity: "word" });
  const cut: Sentence = { words: [], spaces: [spaces[0]] };
  for (const [i, word] of words.entries()) {
    const parts = hasUnspacedScript(word.slice(0, 2))
      ? Array.from(dictionaries.segment(word), ({ segment }) => segment)
      : [word];
    if (parts.length > 1 && parts.at(-1) === "\u200b") parts.splice(-2, 2, parts.slice(-2).join(""));
    for (const [n, part] of parts.entries()) {
      cut.words.push(part);
      cut.spaces.push(n === parts.length - 1 ? spaces[i + 1] : "");
    }
  }
  return cut;
}

/** `tokenize`, for a language that has these further letters. */
export function tokenizerFor(letters = ""): Tokenizer {
  let split: Tokenizer | undefined;
  return (text) => {
    split ??= splitBy(wordPattern(letters));
    return hasUnspacedScript(text) ? byDictionaries(split(text)) : split(text);
  };
}

/** Splits text into words by Unicode's rules (UAX 29). `detokenize` gives it back exactly. */
export const tokenize: Tokenizer = tokenizerFor();

export function detokenize({ words, spaces }: Sentence): string {
  return words.reduce((text, word, i) => text + word + spaces[i + 1], spaces[0]);
}

/** What is left of a sentence without case, spacing and punctuation, for finding repeats. */
export function normalize(text: string, language: string): string {
  return lowercase(text.normalize("NFKC"), language).replace(/[^\p{L}\p{N}\p{M}]+/gu, "") || text.trim();
}
