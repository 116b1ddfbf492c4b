import { findLanguages, languageFinder } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";
import { childrenNamed, readUnits, textOf } from "./xml.ts";

/** Translation memories. A unit may hold any number of languages. */
export async function* readTmx(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  const find = languageFinder((labels) => findLanguages(labels, languages));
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
