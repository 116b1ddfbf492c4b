/*
 * Segmented text. `@@` ends a piece that is not its word's last. In tokenised text, `￭` stands on
 * the side of a punctuation mark where there was no space: `(￭ kedi@@ ler ￭) ￭.`
 */

const CONTINUES = "@@";
const GLUE = "￭";
/** The tokeniser splits `&` and `#` from letters, so no real token can look like this. */
const ESCAPED_GLUE = "&#xFFED;";

export type Split = (word: string) => string[];

/** Words with the spacing around them, as a tokeniser gives them. */
export interface SpacedWords {
  words: readonly string[];
  spaces: readonly string[];
}

/** A word's pieces with `@@` after all but the last. */
export function markPieces(pieces: readonly string[]): string[] {
  const last = pieces[pieces.length - 1];
  // A word that really ends in @@ would be glued to the next. Cutting off its last @ needs no escape.
  const safe = last.endsWith(CONTINUES) ? [...pieces.slice(0, -1), last.slice(0, -1), "@"] : pieces;
  return safe.map((piece, i) => (i < safe.length - 1 ? piece + CONTINUES : piece));
}

/** `markPieces` as text. */
export function showPieces(pieces: readonly string[]): string {
  if (pieces[pieces.length - 1].endsWith(CONTINUES)) return markPieces(pieces).join(" ");
  let text = pieces[0];
  for (let i = 1; i < pieces.length; i++) text += `${CONTINUES} ${pieces[i]}`;
  return text;
}

/** Joins the pieces of text that was split on spaces only. */
export function joinPieces(line: string): string {
  return line.replace(/@@(?: |$)/g, "");
}

function isPunctuation(word: string): boolean {
  return !/^[\p{L}\p{N}]/u.test(word);
}

/** The words of a sentence, with glue marks wherever two touch. */
export function markWords({ words, spaces }: SpacedWords): string[] {
  const marked = words.map((word) => (word.startsWith(GLUE) ? ESCAPED_GLUE + word.slice(1) : word));
  for (let i = 1; i < words.length; i++) {
    if (spaces[i] !== "") continue;
    if (isPunctuation(words[i - 1]) && !isPunctuation(words[i])) marked[i - 1] += GLUE;
    else marked[i] = GLUE + marked[i];
  }
  return marked;
}

/** The word that a segmenter sees, and the marks on either side of it. */
export function unmarkWord(marked: string): { before: string; word: string; after: string } {
  const before = marked.startsWith(GLUE) ? GLUE : "";
  const after = marked.endsWith(GLUE) ? GLUE : "";
  const word = marked.slice(before.length, marked.length - after.length);
  return { before, word: word.replace(ESCAPED_GLUE, GLUE), after };
}

/** The tokens that stand for one result of `markWords`. */
export function splitMarkedWord(marked: string, split: Split): string[] {
  const { before, word, after } = unmarkWord(marked);
  const tokens = markPieces(split(word));
  tokens[0] = before + tokens[0].replace(GLUE, ESCAPED_GLUE);
  tokens[tokens.length - 1] += after;
  return tokens;
}

/** Joins tokenised, segmented text. A translator may put marks anywhere, and none is left behind. */
export function joinTokens(line: string): string {
  return line.replace(/(?:@@|￭)(?: ￭?|$)|(?: |^)￭|&#xFFED;/g, (match) => (match === ESCAPED_GLUE ? GLUE : ""));
}
