import { findLanguage, findLanguages } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";
import { childrenNamed, type Element, readUnits, textOf } from "./xml.ts";

function segmentsOf(version: Element): Map<string, Element> {
  const segments = childrenNamed(version, "p").flatMap((paragraph) => childrenNamed(paragraph, "seg"));
  return new Map(segments.map((segment) => [segment.attributes.id, segment]));
}

/** WMT's test sets since 2021: each document has a source, references and system outputs. */
export async function* readWmtXml(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  const seen = new Set<string>();
  let found = false;
  for await (const documents of readUnits(path, "dataset", ["doc"])) {
    yield documents.flatMap((document): Pair[] => {
      // Test suites have fillers for references. sacreBLEU leaves them out too.
      if ("testsuite" in document.attributes) return [];
      const versions = [...childrenNamed(document, "src"), ...childrenNamed(document, "ref")];
      const labels = versions.map(({ attributes }) => attributes.lang ?? "");
      for (const label of labels) seen.add(label);
      const [first] = findLanguages(labels, languages) ?? [];
      if (first === undefined) {
        for (const _ of versions[0] ? segmentsOf(versions[0]) : []) onUntranslated();
        return [];
      }
      const references = versions
        .filter((_, i) => i !== first && findLanguage([labels[i]], languages.target) === 0)
        .map(segmentsOf);
      found = true;
      return [...segmentsOf(versions[first])].flatMap(([id, segment]) => {
        const texts = references.map((reference) => oneLine(textOf(reference.get(id))));
        const given = texts.find(Boolean);
        if (!given) {
          onUntranslated();
          return [];
        }
        const [target, ...alternatives] = texts.map((text) => text || given);
        return {
          line: segment.line,
          source: oneLine(textOf(segment)),
          target,
          alternatives,
          document: document.attributes.id,
        };
      });
    });
  }
  if (!found) throw wrongLanguages(path, seen, languages);
}
