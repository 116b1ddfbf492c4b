import { findLanguage, findLanguages, type Languages } from "../languages.ts";

type Headings = readonly string[];

const ROLES = {
  source: /^\s*(source|src)([ _-]?(text|sentence))?\s*$/i,
  target: /^\s*(target|tgt|trg|translation|reference)([ _-]?(text|sentence))?\s*$/i,
};
const FILLER = "text|sentence|translation|source|target";
const AROUND_LANGUAGE = new RegExp(`^(?:${FILLER})[ _.-]+|[ _.-]+(?:${FILLER})$`, "gi");
/** These head the numbers of rows more often than Indonesian or Norwegian. */
const NUMBERING = /^\s*(id|no)\s*$/i;

/** What may name a language in a heading such as `Finnish (fi)`, `Target [fi]`, `Finnish (revised)` or `text_fi`. */
function labelOf(heading: string, { source, target }: Languages): string {
  const [, outside = heading, inside = ""] = /^([^([]*)[([]([^)\]]*)[)\]]\s*$/.exec(heading) ?? [];
  const isCode = /^[a-z]{2,3}([-_]\w+)+$/i.test(inside);
  return isCode || [source, target].some((code) => findLanguage([inside], code) === 0)
    ? inside
    : outside.trim().replace(AROUND_LANGUAGE, "");
}

function findSides(headings: Headings, languages: Languages): [number, number] {
  const labels = headings.map((heading) => labelOf(heading, languages));
  const role = (side: keyof Languages, taken = -1): number =>
    headings.findIndex((text, i) => i !== taken && ROLES[side].test(text));
  const named = findLanguages(labels, languages);
  if (named) return named;
  if (role("source") >= 0 && role("target") >= 0) return [role("source"), role("target")];
  const source = findLanguage(labels, languages.source);
  const target = findLanguage(labels, languages.target, source);
  return [source < 0 ? role("source", target) : source, target < 0 ? role("target", source) : target];
}

/** Where headings or keys name the two sides, by language or as source and target. */
export function headerColumns(headings: Headings, languages: Languages): [number, number] | undefined {
  const numbering = headings.findIndex((text) => NUMBERING.test(text));
  return [headings.map((text, i) => (i === numbering ? "" : text)), headings]
    .map((each) => findSides(each, languages))
    .find((columns) => !columns.includes(-1));
}

/** The side that a row of headings fails to name, if it names the other. */
export function unnamedSide(row: Headings, languages: Languages): keyof Languages | undefined {
  if (row.some((text) => text.length > 40 || /\p{L}{4}[.?!]\s*$/u.test(text))) return undefined;
  const [source, target] = findSides(row, languages).map((column) => column >= 0);
  return source === target ? undefined : source ? "target" : "source";
}

/** Whether these are the numbers of rows, which a heading such as `id` has passed off as a language. */
export function areNumbers(heading: string, cells: readonly string[]): boolean {
  return NUMBERING.test(heading) && cells.length > 0 && cells.every((cell) => /^\S*\d\S*$|^$/.test(cell.trim()));
}
