import { capitalize, foldCase } from "@morphgrid/common";

/** A positive number keeps so many characters, a negative one deletes them, and a string is inserted. */
export type Edit = number | string;

/** How to edit both ends of a lowercased word, around a middle that stays. */
export interface EndEdits {
  start: Edit[];
  end: Edit[];
}

/**
 * How to get from a word to its lemma. `capitals` are positions in the lemma, or `kept` if letters that stay
 * keep their case. A string is the lemma itself, for a word that has nothing in common with it.
 */
export type Script = string | (EndEdits & { capitals: number[] | "kept" });

/** Finding a script is quadratic, and longer words are addresses and the like. */
const LONGEST_EDITED = 100;
const UNCHANGED: Script = { start: [], end: [], capitals: "kept" };

function longestCommonSubstring(a: string, b: string): { inA: number; inB: number; length: number } {
  let best = { inA: 0, inB: 0, length: 0 };
  for (let inA = 0; inA < a.length; inA++) {
    for (let inB = 0; inB < b.length; inB++) {
      let length = 0;
      while (inA + length < a.length && a[inA + length] === b[inB + length]) length++;
      if (length > best.length) best = { inA, inB, length };
    }
  }
  return best;
}

/** Keeps what the two have in common if it is two characters or more: one alone is mostly chance. */
function editsBetween(from: string, to: string): Edit[] {
  const { inA, inB, length } = longestCommonSubstring(from, to);
  if (length < 2) return [-from.length, to].filter(Boolean);
  return [
    ...editsBetween(from.slice(0, inA), to.slice(0, inB)),
    length,
    ...editsBetween(from.slice(inA + length), to.slice(inB + length)),
  ];
}

/** How many characters the edits read. */
export function reach(edits: readonly Edit[]): number {
  return edits.reduce<number>((total, edit) => total + (typeof edit === "number" ? Math.abs(edit) : 0), 0);
}

function edit(text: string, edits: readonly Edit[]): string {
  let [result, at] = ["", 0];
  for (const step of edits) {
    if (typeof step === "string") result += step;
    else {
      if (step > 0) result += text.slice(at, at + step);
      at += Math.abs(step);
    }
  }
  return result;
}

/** Nothing, if the word is too short to leave a middle. */
export function editEnds(word: string, { start, end }: EndEdits): string | undefined {
  const [from, to] = [reach(start), word.length - reach(end)];
  return from < to ? edit(word, start) + word.slice(from, to) + edit(word.slice(to), end) : undefined;
}

/** The lemma, if the script fits the word. */
export function applyScript(script: Script, word: string, language: string): string | undefined {
  if (typeof script === "string") return script;
  const { capitals } = script;
  const lemma = editEnds(capitals === "kept" ? word : foldCase(word, language), script);
  if (lemma === undefined || /\p{Surrogate}/u.test(lemma)) return undefined;
  if (capitals === "kept" || capitals.length === 0) return lemma;
  return lemma.replace(/./gsu, (letter, at) => (capitals.includes(at) ? capitalize(letter, language) : letter));
}

export function findScript(word: string, lemma: string, language: string): Script {
  if (Math.max(word.length, lemma.length) > LONGEST_EDITED) return word === lemma ? UNCHANGED : lemma;
  const [from, to] = [foldCase(word, language), foldCase(lemma, language)];
  const { inA, inB, length } = longestCommonSubstring(from, to);
  if (length === 0) return lemma;
  const ends = {
    start: editsBetween(from.slice(0, inA), to.slice(0, inB)),
    end: editsBetween(from.slice(inA + length), to.slice(inB + length)),
  };
  const capitals = [...lemma.matchAll(/./gsu)].flatMap(({ 0: letter, index }) =>
    to.startsWith(letter, index) ? [] : index,
  );
  const scripts: Script[] = [{ ...ends, capitals }];
  if (capitals.length > 0) scripts.unshift({ ...ends, capitals: "kept" });
  return scripts.find((script) => applyScript(script, word, language) === lemma) ?? lemma;
}
