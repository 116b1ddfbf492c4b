import { joinLines, MAX_RECORD_BYTES, readLineBatches } from "@morphgrid/common";
import { tokenize as byDefault, detokenize, type Sentence, type Tokenizer } from "@morphgrid/corpora";
import { type Analysis, NOTHING } from "../analysis.ts";

/** One analysis for each word, or none at all where only the words are needed. */
export interface AnnotatedSentence extends Sentence {
  analyses?: Analysis[];
}

/** Gives one sentence for each line, empty lines included. */
export type Annotator = (lines: readonly string[], tokenize?: Tokenizer) => Promise<Required<AnnotatedSentence>[]>;

/** An annotator that keeps our own words. */
export function onOurWords(analyse: (sentences: string[][]) => Promise<Analysis[][]>): Annotator {
  return async (lines, tokenize = byDefault) => {
    const sentences = lines.map(tokenize);
    const analyses = await analyse(sentences.map(({ words }) => words));
    return sentences.map((sentence, i) => ({ ...sentence, analyses: analyses[i] }));
  };
}

/** The sentence with its lemmas for its words. A word without one stays, and a lemma stays one word. */
export function asLemmas(sentence: Required<AnnotatedSentence>): Required<AnnotatedSentence> {
  const words = sentence.analyses.map(({ lemma }, i) =>
    ["", NOTHING].includes(lemma) || lemma.includes("￭") ? sentence.words[i] : lemma.replace(/\p{White_Space}/gu, "_"),
  );
  return { ...sentence, words };
}

/** JSON lines: `[words, spaces, [[lemma, upos, feats, headOffset?, relation?], ...]]`. */
export function formatAnnotated(sentences: readonly Required<AnnotatedSentence>[]): string {
  return joinLines(
    sentences.map(({ words, spaces, analyses }) =>
      JSON.stringify([
        words,
        spaces,
        analyses.map(({ lemma, upos, feats, headOffset, relation }) =>
          relation ? [lemma, upos, feats, headOffset, relation] : [lemma, upos, feats],
        ),
      ]),
    ),
  );
}

export async function* readAnnotated(path: string): AsyncGenerator<Required<AnnotatedSentence>[]> {
  for await (const lines of readLineBatches(path, MAX_RECORD_BYTES)) {
    yield lines.map((line) => {
      const [words, spaces, rows] = JSON.parse(line) as [
        string[],
        string[],
        [string, string, string, number?, string?][],
      ];
      return {
        words,
        spaces,
        analyses: rows.map(([lemma, upos, feats, headOffset, relation]) =>
          relation ? { lemma, upos, feats, headOffset, relation } : { lemma, upos, feats },
        ),
      };
    });
  }
}

/** Splits the lines of these annotated files into the words that they have there, and any other line as usual. */
export async function tokenizerOf(paths: readonly string[], tokenize: Tokenizer): Promise<Tokenizer> {
  const supplied = new Map<string, Sentence>();
  for (const path of paths) {
    for await (const sentences of readAnnotated(path)) {
      for (const { words, spaces } of sentences) {
        const line = detokenize({ words, spaces });
        if (tokenize(line).words.join(" ") !== words.join(" ")) supplied.set(line, { words, spaces });
      }
    }
  }
  return supplied.size === 0 ? tokenize : (line) => supplied.get(line) ?? tokenize(line);
}
