import { readTextBytes } from "@morphgrid/common";
import { findLanguage, findLanguages, type Languages, languageFinder, otherVarieties } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";
import { childrenNamed, readUnits, textOf } from "./xml.ts";

/** Labels to pass over, such as `sr` beside `sr-Latn`. A unit alone cannot tell, so this looks through the file first. */
async function unwantedLabels(path: string, { source, target }: Languages): Promise<string[]> {
  const found = new Set<string>();
  try {
    for await (const bytes of path === "-" ? [] : readTextBytes(path))
      for (const [, label] of bytes.toString("latin1").matchAll(/<tuv\s[^<>]*?lang\s*=\s*["']([\w@-]+)["']/g))
        found.add(label);
  } catch {
    // The parser gives the error with its place.
  }
  const labels = [...found];
  const best = [source, target].map((code) => labels[findLanguage(labels, code)]);
  return [source, target].flatMap((code) => otherVarieties(labels, code)).filter((label) => !best.includes(label));
}

/** Translation memories. A unit may hold any number of languages. */
export async function* readTmx(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  const unwanted = await unwantedLabels(path, languages);
  const find = languageFinder((labels) =>
    findLanguages(
      labels.map((label) => (unwanted.includes(label) ? "" : label)),
      languages,
    ),
  );
  const seen = new Set<string>();
  let found = false;
  for await (const units of readUnits(path, "tmx", ["tu"])) {
    yield units.flatMap((unit): Pair[] => {
      const variants = childrenNamed(unit, "tuv");
      const labels = variants.map(({ attributes }) => attributes.lang ?? "");
      if (!found) for (const label of labels) seen.add(label);
      const [source, target] = find(labels)?.map((i) => oneLine(textOf(childrenNamed(variants[i], "seg")[0]))) ?? [];
      if (!source || !target) {
        onUntranslated();
        return [];
      }
      found = true;
      return [{ line: unit.line, source, target }];
    });
  }
  if (!found) throw wrongLanguages(path, seen, languages);
}
