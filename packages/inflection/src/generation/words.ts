import { capitalize, foldCase, joinLines, MAX_RECORD_BYTES, readLineBatches } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import { type Analysis, featuresOf, partOfSpeech } from "@morphgrid/tagging";

/** A word as a stem and its inflection. */
export interface StemmedWord {
  form: string;
  /** In small letters. */
  stem: string;
  /** The part of speech, if there is one. */
  category: string;
  /** Features such as `Case=Ine`, or affixes such as `prefix1:li`, numbered outward from the stem. */
  inflection: string[];
  /** These spell the form. */
  pieces: string[];
  /** How many of them come before the suffixes. */
  stemPieces: number;
}

export interface StemmedSentence {
  words: StemmedWord[];
  spaces: string[];
}

/** A shorter start that a form shares with its lemma is chance. */
const SHORTEST_STEM = 2;

export function isLetters(word: string): boolean {
  return /^\p{L}/u.test(word);
}

function whole(form: string, category: string, language: string): StemmedWord {
  return { form, stem: foldCase(form, language), category, inflection: [], pieces: [form], stemPieces: 1 };
}

/** The stem is the lemma. As pieces, the word is cut where it parts from that. */
export function fromAnalysis(form: string, analysis: Analysis, language: string): StemmedWord {
  const [stem, folded] = [analysis.lemma, form].map((text) => foldCase(text, language));
  const category = partOfSpeech(analysis);
  if (!isLetters(form) || !isLetters(stem) || tokenize(stem).words.length > 1) return whole(form, category, language);
  let shared = 0;
  while (shared < stem.length && stem[shared] === folded[shared]) shared++;
  const pieces = shared < SHORTEST_STEM ? [form] : [form.slice(0, shared), form.slice(shared)];
  return { form, stem, category, inflection: featuresOf(analysis), ...tidy(pieces, 1) };
}

/** `pieces` spell the form, and the one at `stemAt` is its stem. */
export function fromPieces(pieces: readonly string[], stemAt: number, language: string): StemmedWord {
  const form = pieces.join("");
  const folded = pieces.map((piece) => foldCase(piece, language));
  const stem = folded[stemAt];
  if (!isLetters(form) || !isLetters(stem) || tokenize(stem).words.length > 1) return whole(form, "", language);
  const inflection = folded.flatMap((piece, i) =>
    i === stemAt ? [] : `${i < stemAt ? "prefix" : "suffix"}${Math.abs(i - stemAt)}:${piece}`,
  );
  return { form, stem, category: "", inflection, ...tidy(pieces, stemAt + 1) };
}

/** Undoes each cut that would leave a piece which is no word to the tokeniser, such as one that starts with a hyphen. */
function tidy(given: readonly string[], givenStemPieces: number): Pick<StemmedWord, "pieces" | "stemPieces"> {
  const pieces: string[] = [];
  let stemPieces = 0;
  for (const [i, piece] of given.entries()) {
    if (i === 0 || (isLetters(piece) && /[\p{L}\p{M}]$/u.test(pieces[pieces.length - 1]))) pieces.push(piece);
    else pieces[pieces.length - 1] += piece;
    if (i < givenStemPieces) stemPieces = pieces.length;
  }
  return { pieces, stemPieces };
}

/** The word in capitals if its model is, or else with the model's first letter case. */
export function withCaseOf(model: string, word: string, language: string): string {
  if (/^\p{Lu}{2}\P{Ll}*$/u.test(model)) return word.replace(/./gsu, (letter) => capitalize(letter, language));
  return /^\p{Lu}/u.test(model) ? capitalize(word, language) : word;
}

/** A form in small letters takes the case of the stem that stands for it. After an apostrophe or colon, it has none. */
export function spellLike(stem: string, form: string, language: string): string {
  const [start] = form.split(/['’:]/, 1);
  const kept = form.startsWith(foldCase(stem, language)) && /\p{Ll}/u.test(stem);
  return kept ? stem + form.slice(stem.length) : withCaseOf(stem, start, language) + form.slice(start.length);
}

export function formatStemmed(sentences: readonly StemmedSentence[]): string {
  const toRow = ({ stem, category, inflection, pieces, stemPieces }: StemmedWord): unknown[] => [
    stem,
    category,
    inflection,
    pieces,
    stemPieces,
  ];
  return joinLines(sentences.map(({ words, spaces }) => JSON.stringify([spaces, ...words.map(toRow)])));
}

/** Equal words are one object, so that a corpus takes little more memory than its vocabulary. */
export async function readStemmed(path: string): Promise<StemmedSentence[]> {
  const known = new Map<string, StemmedWord>();
  function toWord(row: [string, string, string[], string[], number]): StemmedWord {
    const [stem, category, inflection, pieces, stemPieces] = row;
    const key = row.join("\t");
    const word = known.get(key) ?? { form: pieces.join(""), stem, category, inflection, pieces, stemPieces };
    known.set(key, word);
    return word;
  }
  const sentences: StemmedSentence[] = [];
  for await (const lines of readLineBatches(path, MAX_RECORD_BYTES)) {
    for (const line of lines) {
      const [spaces, ...rows] = JSON.parse(line);
      sentences.push({ spaces, words: rows.map(toWord) });
    }
  }
  return sentences;
}
