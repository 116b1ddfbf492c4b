import { groupBy, sum } from "@morphgrid/common";
import type { WordCounts } from "../segmenter.ts";
import { byFrequency, nextCharacter, recount } from "../words.ts";
import { type Piece, WORD_START } from "./model.ts";

const LONGEST_PIECE = 16;
const MAX_SEEDS = 1_000_000;
/** A piece is all letters, all digits or neither, after any word start. */
const RUN = new RegExp(String.raw`${WORD_START}?(?:[\p{L}\p{M}\p{Cf}]+|\p{N}+|[^\p{L}\p{M}\p{Cf}\p{N}]+)`, "gu");

/** A place in a run of text. */
interface Cursor {
  text: string;
  at: number;
  count: number;
}

/**
 * Visits the substrings that start with `prefix`, occur twice, and do not always go on alike: the
 * inner nodes of a suffix tree. The cursors stand after each occurrence of `prefix`.
 */
function visitRepeats(
  prefix: string,
  length: number,
  cursors: Cursor[],
  visit: (text: string, score: number) => void,
): void {
  const total = sum(cursors.map(({ count }) => count));
  if (total < 2) return;
  const groups = length < LONGEST_PIECE ? groupBy(cursors, ({ text, at }) => text.codePointAt(at)) : undefined;
  if (length > 1 && (!groups || groups.size > 1 || groups.has(undefined))) visit(prefix, total * length);
  for (const [code, group] of groups ?? []) {
    if (code === undefined) continue;
    for (const cursor of group) cursor.at = nextCharacter(cursor.text, cursor.at);
    visitRepeats(prefix + String.fromCodePoint(code), length + 1, group, visit);
  }
}

/** Every character, and the repeated substrings that cover the most text. */
export function seedPieces(texts: WordCounts): Piece[] {
  const runs = recount(texts, (text) => text.match(RUN) ?? []);
  const characters = recount(texts, (text) => [...text]);
  const cursors: Cursor[] = [];
  for (const [text, count] of runs) {
    for (let at = 0; at < text.length; at = nextCharacter(text, at)) cursors.push({ text, at, count });
  }
  const repeats = new Map<string, number>();
  visitRepeats("", 0, cursors, (text, score) => repeats.set(text, score));
  const seeds = [...characters, ...byFrequency(repeats).slice(0, MAX_SEEDS)];
  const total = sum(seeds.map(([, score]) => score));
  return seeds.map(([text, score]) => ({ text, score: Math.log(score / total) }));
}
