import { z } from "zod";
import type { Split } from "../marks.ts";
import { cutAt } from "../words.ts";

const WORD = String.raw`\p{L}\p{N}_`;
const CLASSES: Record<string, string> = { d: String.raw`\p{Nd}`, D: String.raw`\P{Nd}` };

/** Glossaries are written for Python, where `\w` and `\d` cover every script and any punctuation may be escaped. */
function fromPython(pattern: string): string {
  let inClass = false;
  return pattern.replace(/\\(.)|[[\]]/gsu, (match, escaped?: string) => {
    if (escaped === undefined) inClass = match === "[";
    else if (escaped === "w") return inClass ? WORD : `[${WORD}]`;
    else if (escaped === "W" && !inClass) return `[^${WORD}]`;
    else if (!/[a-z\d]/i.test(escaped)) return `\\u{${escaped.codePointAt(0)?.toString(16)}}`;
    return CLASSES[escaped ?? ""] ?? match;
  });
}

export const glossarySchema = z.string().refine((pattern) => {
  try {
    return !new RegExp(fromPython(pattern), "u").test("");
  } catch {
    return false;
  }
}, "must be a regular expression that matches at least one character");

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
