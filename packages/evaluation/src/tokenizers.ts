/** What Python's `str.split` takes for white space. JavaScript's `\s` differs at both ends. */
const SPACE = String.raw`\p{White_Space}\x1c-\x1f`;
const WORDS = new RegExp(`[^${SPACE}]+`, "gu");
const CHARACTERS = new RegExp(`[^${SPACE}]`, "gu");

export function splitWords(text: string): string[] {
  return text.match(WORDS) ?? [];
}

/** `splitCharacters` as numbers. */
export function codePoints(text: string): number[] {
  const points: number[] = [];
  for (const word of splitWords(text)) {
    for (let at = 0; at < word.length; at++) {
      const point = word.codePointAt(at) as number;
      if (point > 0xffff) at++;
      points.push(point);
    }
  }
  return points;
}

function splitCharacters(text: string): string[] {
  return text.match(CHARACTERS) ?? [];
}

function splitPunctuation(text: string): string[] {
  return splitWords(
    text
      .replace(/[{-~[-`!-&(-+:-@/]/g, " $& ")
      .replace(/([^0-9])([.,])/gu, "$1 $2 ")
      .replace(/([.,])([^0-9])/gu, " $1 $2")
      .replace(/([0-9])-/g, "$1 - "),
  );
}

function mteval13a(text: string): string[] {
  const plain = text
    .replaceAll("<skipped>", "")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");
  return splitPunctuation(` ${plain} `);
}

/** Trailing space goes first, since it decides whether a full stop after a digit is split off. */
function international(text: string): string[] {
  const last = splitWords(text).at(-1) ?? "";
  return splitWords(
    text
      .slice(0, last ? text.lastIndexOf(last) + last.length : 0)
      .replace(/(\P{N})(\p{P})/gu, "$1 $2 ")
      .replace(/(\p{P})(\P{N})/gu, " $1 $2")
      .replace(/\p{S}/gu, " $& "),
  );
}

// sacreBLEU means U+20000 to U+2A6D6 by one of its ranges but gets U+2001 to U+2A6D, and so must we.
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

function chinese(text: string): string[] {
  return splitPunctuation(splitWords(text).join(" ").replace(CHINESE, " $& "));
}

/** sacreBLEU's tokenisers for BLEU. */
export const TOKENIZERS = {
  "13a": mteval13a,
  intl: international,
  char: splitCharacters,
  zh: chinese,
  none: splitWords,
} satisfies Record<string, (text: string) => string[]>;

export type TokenizerName = keyof typeof TOKENIZERS;
export const TOKENIZER_NAMES = Object.keys(TOKENIZERS) as TokenizerName[];

/** 13a, except for scripts that put no spaces between words, where it would find one word a clause. */
export function defaultTokenizer(language: string): TokenizerName {
  if (["zh", "yue"].includes(language)) return "zh";
  return ["ja", "th", "lo", "km", "my", "bo", "dz"].includes(language) ? "char" : "13a";
}

/** The same, for references whose language is not named. */
export function tokenizerForScript(lines: readonly string[]): TokenizerName {
  const text = lines.slice(0, 1000).join("").slice(0, 100_000);
  const share = (script: RegExp): number => (text.match(script)?.length ?? 0) / (text.match(/\p{L}/gu)?.length ?? 1);
  if (share(/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/gu) > 0.2)
    return "char";
  return share(/\p{sc=Han}/gu) > 0.4 ? "zh" : "13a";
}
