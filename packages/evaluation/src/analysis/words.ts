import { foldCase } from "@morphgrid/common";
import { type Analysis, type AnnotatedSentence, NOTHING, UNKNOWN_WORD } from "@morphgrid/tagging";
import type { Lemmatised } from "./errors.ts";

/** Without a lemmatiser, words that begin alike are taken for forms of one word. */
const STEM = /^.{1,4}/su;

export interface Word extends Lemmatised {
  /** As it is in the text. `form` and `lemma` are in lower case. */
  written: string;
  analysis?: Analysis;
}

/** A sentence's words, without punctuation. */
export function wordsToAnalyse({ words, analyses }: AnnotatedSentence, language: string): Word[] {
  return words.flatMap((written, i) => {
    if (!/[\p{L}\p{N}]/u.test(written)) return [];
    const [form, analysis] = [foldCase(written, language), analyses?.[i]];
    const known = analysis && analysis.lemma !== NOTHING && analysis.upos !== UNKNOWN_WORD;
    return {
      written,
      form,
      lemma: known ? foldCase(analysis.lemma, language) : (STEM.exec(form)?.[0] ?? form),
      analysis,
    };
  });
}
