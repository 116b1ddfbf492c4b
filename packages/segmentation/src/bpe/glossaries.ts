import { z } from "zod";
import type { Split } from "../marks.ts";
import { cutAt } from "../words.ts";

const WORD = String.raw`\p{L}\p{N}_`;
const EDGE = `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`;
const ANYWHERE: Record<string, string> = { d: String.raw`\p{Nd}`, D: String.raw`\P{Nd}` };
const IN_CLASS: Record<string, string> = { ...ANYWHERE, w: WORD };
const OUTSIDE: Record<string, string> = {
  ...ANYWHERE,
  w: `[${WORD}]`,
  W: `[^${WORD}]`,
  b: EDGE,
  B: `(?!${EDGE})`,
  A: "^",
  Z: "$",
};
const TOKEN = /\\[pP]\{\w+\}|\{\d+(?:,\d*)?\}|\\(.)|[[\]{}]/gsu;

/**
 * Glossaries are written for Python, where `\w`, `\d` and `\b` cover every script, any punctuation
 * may be escaped, and a brace that counts nothing is text.
 */
function fromPython(pattern: string): string {
  let inClass = false;
  return pattern.replace(TOKEN, (token, escaped?: string) => {
    if (escaped && /[a-z\d]/i.test(escaped)) return (inClass ? IN_CLASS : OUTSIDE)[escaped] ?? token;
    if (token === (inClass ? "]" : "[")) inClass = !inClass;
    else if (escaped || token.length === 1) return `\\u{${(escaped ?? token).codePointAt(0)?.toString(16)}}`;
    return token;
  });
}

function faultOf(pattern: string): string | undefined {
  try {
    return new RegExp(fromPython(pattern), "u").test("") ? "it matches empty text" : undefined;
  } catch (error) {
    return (error as Error).message.split(": ").at(-1)?.toLowerCase();
  }
}

export const glossarySchema = z.string().superRefine((pattern, context) => {
  const fault = faultOf(pattern);
  if (fault) context.addIssue(`must be a regular expression for what to keep whole, not ${pattern} (${fault})`);
});

/** Cuts the matches of each glossary out of a word and keeps them whole. What lies between is split as a word. */
export function glossaryKeeper(glossaries: readonly string[]): (word: string, split: Split) => string[] {
  const patterns = glossaries.map(fromPython);
  const anyWhole = new RegExp(`^(?:${patterns.join("|")})$`, "u");
  const isolators = patterns.map((pattern) => {
    const [whole, anywhere] = [new RegExp(`^(?:${pattern})$`, "u"), new RegExp(pattern, "gu")];
    const edgesOf = ({ index, 0: match }: RegExpExecArray): number[] => [index, index + match.length];
    return (part: string) => (whole.test(part) ? [part] : cutAt(part, [...part.matchAll(anywhere)].flatMap(edgesOf)));
  });
  return (word, split) =>
    isolators
      .reduce((parts, isolate) => parts.flatMap(isolate), [word])
      .flatMap((part) => (anyWhole.test(part) ? [part] : split(part)));
}
