import { findLanguages, languageFinder } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";
import { childrenNamed, inherited, readUnits, textOf } from "./xml.ts";

/** XLIFF 1.2's states for a target that is only a placeholder, often a copy of the source. */
const PLACEHOLDERS = ["new", "needs-translation"];

/** XLIFF 1.2 (`trans-unit`) and 2.x (`segment`), in either direction. */
export async function* readXliff(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  // A file need not say what its target language is.
  const find = languageFinder(([source, target]) =>
    target
      ? findLanguages([source, target], languages)
      : (findLanguages([source, languages.target], languages) ?? findLanguages([source, languages.source], languages)),
  );
  const seen = new Set<string>();
  let found = false;
  for await (const units of readUnits(path, "xliff", ["trans-unit", "segment"])) {
    yield units.flatMap((unit): Pair[] => {
      const sides = ["source", "target"].map((name) => childrenNamed(unit, name).at(0));
      const labels = [
        inherited(unit, "source-language") ?? inherited(unit, "srclang") ?? "",
        inherited(unit, "target-language") ?? inherited(unit, "trglang") ?? sides[1]?.attributes.lang ?? "",
      ];
      if (!found) for (const label of labels) seen.add(label);
      const [source, target] = find(labels)?.map((i) => oneLine(textOf(sides[i]))) ?? [];
      if (
        !source ||
        !target ||
        inherited(unit, "translate") === "no" ||
        PLACEHOLDERS.includes(sides[1]?.attributes.state ?? "")
      ) {
        onUntranslated();
        return [];
      }
      found = true;
      return [{ line: unit.line, source, target }];
    });
  }
  if (!found) throw wrongLanguages(path, seen, languages);
}
