import { findLanguages, languageFinder } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";
import { childrenNamed, type Element, inherited, readUnits, textOf } from "./xml.ts";

/** XLIFF 1.2's states for a target that is only a placeholder, often a copy of the source. */
const PLACEHOLDERS = ["new", "needs-translation"];
/** Its qualifiers for a target that no translator has stood behind, unless the state says so. */
const GUESSES = /^(fuzzy-match|mt-suggestion|leveraged-mt|tm-suggestion|rejected-.*)$/;
const FINISHED = ["translated", "signed-off", "final"];

function isUnfinished(unit: Element, target?: Element): boolean {
  const { state = "", "state-qualifier": qualifier = "" } = target?.attributes ?? {};
  const accepted = FINISHED.includes(state) || unit.attributes.approved === "yes";
  return (
    inherited(unit, "translate") === "no" || PLACEHOLDERS.includes(state) || (GUESSES.test(qualifier) && !accepted)
  );
}

function segmentsIn(element?: Element | string): Element[] {
  if (typeof element !== "object") return [];
  return element.attributes.mtype === "seg" ? [element] : element.children.flatMap(segmentsIn);
}

/** Source and target of each segment that XLIFF 1.2 marks in a unit, or else of the whole. */
function partsOf(unit: Element, target?: Element): (Element | undefined)[][] {
  const sources = segmentsIn(childrenNamed(unit, "seg-source")[0]);
  const targets = new Map(segmentsIn(target).map((segment) => [segment.attributes.mid, segment]));
  return sources.length > 0 && targets.size > 0
    ? sources.map((source) => [source, targets.get(source.attributes.mid)])
    : [[childrenNamed(unit, "source").at(0), target]];
}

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
      const translation = childrenNamed(unit, "target").at(0);
      const labels = [
        inherited(unit, "source-language") ?? inherited(unit, "srclang") ?? "",
        inherited(unit, "target-language") ?? inherited(unit, "trglang") ?? translation?.attributes.lang ?? "",
      ];
      if (!found) for (const label of labels) seen.add(label);
      return partsOf(unit, translation).flatMap((sides): Pair[] => {
        const [source, target] = find(labels)?.map((i) => oneLine(textOf(sides[i]))) ?? [];
        if (!source || !target || isUnfinished(unit, translation)) {
          onUntranslated();
          return [];
        }
        found = true;
        return [{ line: unit.line, source, target }];
      });
    });
  }
  if (!found) throw wrongLanguages(path, seen, languages);
}
