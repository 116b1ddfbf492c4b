import { detach } from "@morphgrid/common";
import type { Sentence } from "./words.ts";

const TERMINAL = /^[\p{Sentence_Terminal}…\u0f0d]/u;
const CLOSING = /^[\p{Sentence_Terminal}\p{Pe}\p{Pf}\p{Pi}"'…]/u;
const UNSPACED_TERMINAL = /[。！？]/;
/** Initials, ordinals such as "3.", and the likes of "U.S." and "Dr.". */
const LOOKS_ABBREVIATED = /^(\p{L}\p{M}*|\p{N}{1,2}|.*\p{L}\.\p{L}.*|\p{Lu}[b-df-hj-np-tv-xz]{1,2})$/u;
/** The share of training lines that a model is taken to have learnt from. */
const USUAL_SHARE = 0.95;

/** What a training text shows about its sentences. */
export interface SentenceHabits {
  abbreviations: string[];
  /** The most sentences that a usual line has. */
  perLine: number;
}

/** The positions of the words that may start a further sentence, each with the word before the full stop, if it is one. */
function candidates({ words, spaces }: Sentence): { start: number; before?: string }[] {
  const found: { start: number; before?: string }[] = [];
  let hasCapitals: boolean | undefined;
  for (let at = 1; at < words.length - 1; at++) {
    if (words[at].length > 2 || !TERMINAL.test(words[at])) continue;
    const [mark, before] = [words[at], words[at - 1]];
    while (
      at + 1 < words.length &&
      CLOSING.test(words[at + 1]) &&
      (spaces[at + 1] === "" || TERMINAL.test(words[at + 1]))
    )
      at++;
    if (at + 1 === words.length || (spaces[at + 1] === "" && !UNSPACED_TERMINAL.test(mark))) continue;
    hasCapitals ??= words.some((word) => /\p{Lu}/u.test(word));
    if (/^[\p{Pe}\p{Pf},;:]/u.test(words[at + 1]) || (hasCapitals && /^\p{Ll}/u.test(words[at + 1]))) continue;
    if (mark !== ".") found.push({ start: at + 1 });
    else if (!LOOKS_ABBREVIATED.test(before)) found.push({ start: at + 1, before });
  }
  return found;
}

/** Sees a training text, and learns its abbreviations: words that a full stop follows inside lines more often than at their end. */
export class HabitLearner {
  readonly #lead = new Map<string, number>();
  readonly #inner: (string | undefined)[][] = [];
  #lines = 0;

  add(sentence: Sentence): void {
    const { words } = sentence;
    const vote = (word: string, change: number): void => {
      const lead = this.#lead.get(word);
      this.#lead.set(lead === undefined ? detach(word) : word, (lead ?? 0) + change);
    };
    this.#lines++;
    if (words.length > 1 && words.at(-1) === ".") vote(words[words.length - 2], -1);
    const inner = candidates(sentence).map(({ before }) => before && detach(before));
    for (const word of inner) if (word) vote(word, 1);
    if (inner.length > 0) this.#inner.push(inner);
  }

  habits(): SentenceHabits {
    const known = new Set([...this.#lead].flatMap(([word, lead]) => (lead >= 2 && word.length <= 5 ? word : [])));
    const counts = this.#inner
      .map((inner) => 1 + inner.filter((word) => !known.has(word ?? "")).length)
      .sort((a, b) => b - a);
    return { abbreviations: [...known].sort(), perLine: counts[Math.floor((1 - USUAL_SHARE) * this.#lines)] ?? 1 };
  }
}

/** For a line with more sentences than is usual, the positions of the words that start the further ones. */
export function sentenceFinder({ abbreviations, perLine }: SentenceHabits): (line: Sentence) => number[] {
  const known = new Set(abbreviations);
  return (line) => {
    const starts = candidates(line).flatMap(({ start, before = "" }) => (known.has(before) ? [] : start));
    return starts.length < perLine ? [] : starts;
  };
}

/** No space follows the full stop of Chinese or Japanese. */
export function joinParts(parts: readonly (string | undefined)[]): string {
  return parts.map((part, i) => (i === 0 || /[。！？]$/.test(parts[i - 1] ?? "") ? part : ` ${part}`)).join("");
}
