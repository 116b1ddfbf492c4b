import { displayName, InputError } from "@morphgrid/common";
import { canonical, readTreebank, surfaceTokens } from "@morphgrid/corpora";
import { inCanonicalSpelling, mergeWithTree, type Token, tagsOf } from "../analysis.ts";
import type { AnnotatedSentence, Annotator } from "./annotated.ts";

const SPACE = /\p{White_Space}/u;
/** Segmented text has this for a missing space, and can only hold it as a word of its own. */
const GLUE = "￭";

/** How many ways of cutting one spelling are kept. */
const MAX_CUTS = 100;

function squeeze(text: string): string {
  return text.replace(/\p{White_Space}+/gu, "");
}

/** Cuts a line where its tokens end. A token that the line has a space in becomes two words with one analysis. */
function cutLine(line: string, tokens: readonly Token[]): Required<AnnotatedSentence> {
  const sentence: Required<AnnotatedSentence> = { words: [], spaces: [], analyses: [] };
  /** For each token its first word, and for each word its token. */
  const [firstWords, owners]: number[][] = [[], []];
  let at = 0;
  for (const [number, token] of tokens.entries()) {
    firstWords.push(owners.length);
    for (let left = squeeze(token.form).length; left > 0; ) {
      const before = at;
      while (SPACE.test(line[at])) at++;
      const start = at++;
      while (at - start < left && !SPACE.test(line[at]) && line[at] !== GLUE && line[start] !== GLUE) at++;
      sentence.spaces.push(line.slice(before, start));
      sentence.words.push(line.slice(start, at));
      owners.push(number);
      left -= at - start;
    }
  }
  sentence.spaces.push(line.slice(at));
  sentence.analyses = owners.map((number, word) => {
    const token = tokens[number];
    return token.headOffset && owners.length > tokens.length
      ? { ...token, headOffset: firstWords[number + token.headOffset] - word }
      : token;
  });
  return sentence;
}

function formsOf(tokens: readonly Token[]): string {
  return tokens.map(({ form }) => form).join("\t");
}

/** Of sentences that differ only in where their tokens end, the one that keeps closest to the line's spaces. */
function bestCut(line: string, candidates: readonly Token[][]): Required<AnnotatedSentence> {
  const cuts = candidates.map((tokens) => {
    const sentence = cutLine(line, tokens);
    const splitTokens = sentence.words.length - tokens.length;
    return { sentence, misfits: splitTokens + sentence.spaces.filter((space) => space === "").length };
  });
  return cuts.reduce((best, cut) => (cut.misfits < best.misfits ? cut : best)).sentence;
}

function agreement(a: string, b: string): { start: number; total: number } {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a[a.length - 1 - end] === b[b.length - 1 - end]) end++;
  return { start, total: start + end };
}

function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

/** Names the row at which the most similar sentence parts from the line. */
async function explainMissing(paths: readonly string[], line: string): Promise<InputError> {
  const wanted = squeeze(line);
  let best = {
    share: 0.5,
    message: `${paths.map(displayName).join(", ")}: no sentence is the corpus's ${quote(line)}.`,
  };
  for (const path of paths) {
    for await (const sentences of readTreebank(path)) {
      for (const rows of sentences.map((sentence) => surfaceTokens(sentence).map(({ row }) => row))) {
        const spelt = squeeze(rows.map(({ form }) => canonical(form)).join(""));
        const { start, total } = agreement(wanted, spelt);
        const share = total / Math.max(wanted.length, spelt.length);
        if (share <= best.share) continue;
        let read = 0;
        const row = rows.find(({ form }) => {
          read += squeeze(form).length;
          return read > start;
        });
        const fault = row ? `the token ${quote(row.form)} does not line up with` : "the tokens end before";
        best = {
          share,
          message: `${displayName(path)}:${(row ?? rows[rows.length - 1]).line}: ${fault} the corpus's sentence ${quote(line)}.`,
        };
      }
    }
  }
  return new InputError(best.message);
}

/** Finds each line among the sentences of CoNLL-U files by its spelling, so that cleaning and splitting shift nothing. */
export async function readSupplied(paths: readonly string[]): Promise<Annotator> {
  const bySpelling = new Map<string, Token[][]>([["", [[]]]]);
  const distinct = new Map<string, Token>();
  function shared(token: Token): Token {
    const key = Object.values(token).join("\t");
    if (!distinct.has(key)) distinct.set(key, structuredClone(inCanonicalSpelling(token)));
    return distinct.get(key) as Token;
  }
  for (const path of paths) {
    let tagged = false;
    for await (const sentences of readTreebank(path)) {
      for (const sentence of sentences) {
        const tokens = mergeWithTree(surfaceTokens(sentence)).map(shared);
        const spelling = squeeze(tokens.map(({ form }) => form).join(""));
        const known = bySpelling.get(spelling) ?? [];
        const isNew = known.every((other) => formsOf(other) !== formsOf(tokens));
        if (isNew && known.length < MAX_CUTS) bySpelling.set(spelling, [...known, tokens]);
        tagged ||= tokens.some((token) => tagsOf(token).length > 0);
      }
    }
    if (!tagged) throw new InputError(`${displayName(path)}:1: no word has a tag in its UPOS or FEATS column.`);
  }
  return async (given) => {
    const lines = given.map(canonical);
    const missing = lines.find((line) => !bySpelling.has(squeeze(line)));
    if (missing !== undefined) throw await explainMissing(paths, missing);
    return lines.map((line) => bestCut(line, bySpelling.get(squeeze(line)) as Token[][]));
  };
}
