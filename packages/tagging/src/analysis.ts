import { InputError, isBlank } from "@morphgrid/common";
import {
  canonical,
  isWord,
  type Row,
  readTreebank,
  type SurfaceToken,
  type TreebankSentence,
} from "@morphgrid/corpora";

/** CoNLL-U's mark for a field that says nothing. */
export const NOTHING = "_";

/** A word's lemma and tags, as in CoNLL-U. `feats` is sorted: `Case=Loc|Number=Sing`, or in UniMorph `ESS;N;SG`. */
export interface Analysis {
  lemma: string;
  upos: string;
  feats: string;
  /** Only from a supplied tree: how many words on its head stands, or 0; and its relation to that. */
  headOffset?: number;
  relation?: string;
}

export type Token = Analysis & { form: string };

const UNIMORPH_PARTS_OF_SPEECH = new Set(
  "N PROPN ADJ PRO CLF ART DET V ADV AUX ADP COMP CONJ NUM PART INTJ".split(" "),
);

export function isUniMorph({ feats }: Analysis): boolean {
  return feats !== NOTHING && !/[=a-z]/.test(feats);
}

function splitFeats(feats: string): string[] {
  return feats === NOTHING ? [] : feats.split(/[|;]/);
}

export function joinFeats(features: Iterable<string>, separator: "|" | ";"): string {
  const sorted = [...new Set(features)].sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  return sorted.join(separator) || NOTHING;
}

/** The part of speech and every feature. */
export function tagsOf({ upos, feats }: Pick<Analysis, "upos" | "feats">): string[] {
  return upos === NOTHING ? splitFeats(feats) : [upos, ...splitFeats(feats)];
}

/** UniMorph has it among the features. */
export function partOfSpeech({ upos, feats }: Pick<Analysis, "upos" | "feats">): string {
  return upos === NOTHING ? (splitFeats(feats).find((tag) => UNIMORPH_PARTS_OF_SPEECH.has(tag)) ?? NOTHING) : upos;
}

export function featuresOf(analysis: Analysis): string[] {
  const features = splitFeats(analysis.feats);
  const own = analysis.upos === NOTHING && partOfSpeech(analysis);
  return features.filter((tag) => tag !== own);
}

function tokenOf({ form, lemma, upos, feats }: Row): Token {
  return { form, lemma, upos, feats: joinFeats(splitFeats(feats), /[=a-z]/.test(feats) ? "|" : ";") };
}

export function wordsOf({ rows }: TreebankSentence): Token[] {
  return rows.filter(isWord).map(tokenOf);
}

function headWord({ words }: SurfaceToken): Row {
  return words.find((word) => !words.some(({ id }) => id === word.head)) ?? words[0];
}

/** A multiword token takes the analysis of the first of its words whose head lies outside it. */
export function mergeWords(token: SurfaceToken): Token {
  return { ...tokenOf(headWord(token)), form: token.row.form };
}

/** The same for a sentence's tokens, with its tree if it has one. */
export function mergeWithTree(tokens: readonly SurfaceToken[]): Token[] {
  const places = new Map(tokens.flatMap(({ words }, at) => words.map(({ id }) => [id, at] as const)));
  return tokens.map((token, at) => {
    const { head, deprel } = headWord(token);
    return {
      ...mergeWords(token),
      ...(deprel !== NOTHING && { headOffset: (places.get(head) ?? at) - at, relation: deprel }),
    };
  });
}

/** Above the largest treebank, which has 3.5 million. */
const MAX_TREEBANK_ROWS = 5_000_000;

/** A whole treebank, which must have tags. */
export async function readTaggedTreebank(path: string): Promise<TreebankSentence[]> {
  const sentences: TreebankSentence[] = [];
  let rows = 0;
  for await (const batch of readTreebank(path)) {
    for (const sentence of batch.filter((one) => one.rows.length > 0)) {
      sentences.push({
        ...sentence,
        rows: sentence.rows.map((row) => (isBlank(canonical(row.form)) ? row : inCanonicalSpelling(row))),
      });
      rows += sentence.rows.length;
    }
    if (rows > MAX_TREEBANK_ROWS) throw new InputError(`${path}: a treebank may have at most 5 million words.`);
  }
  if (sentences.length === 0) throw new InputError(`${path}: holds no sentences.`);
  if (sentences.every((sentence) => sentence.rows.every((row) => tagsOf(row).length === 0)))
    throw new InputError(`${path}:${sentences[0].rows[0].line}: no word has a tag in its UPOS or FEATS column.`);
  return sentences;
}

export function inCanonicalSpelling<T extends { form: string; lemma: string }>(word: T): T {
  return { ...word, form: canonical(word.form), lemma: canonical(word.lemma) };
}
