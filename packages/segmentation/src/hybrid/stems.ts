import { capitalize, detach, foldCase } from "@morphgrid/common";
import type { Analyser } from "@morphgrid/tagging/apertium";
import { lemmaOf, readUnits, type Unit } from "@morphgrid/tagging/apertium";

/** The lengths of a lowercased word's lemmas that are also its prefixes, shortest first. Null if it is unknown. */
export type StemLengths = readonly number[] | null;

const ALPHABETIC = /^\p{L}[\p{L}\p{M}\p{Cf}'’]{0,99}$/u;
const REQUESTS_AT_ONCE = 100_000;

export function isAlphabetic(word: string): boolean {
  return ALPHABETIC.test(word);
}

function stemLengths({ surface, readings }: Unit, language: string): StemLengths {
  if (readings.length === 0) return null;
  const word = foldCase(surface, language);
  const lemmas = new Set(readings.map((reading) => foldCase(lemmaOf(reading), language)));
  return [...lemmas]
    .flatMap((lemma) => (lemma !== "" && word.startsWith(lemma) ? [lemma.length] : []))
    .sort((a, b) => a - b);
}

/** Asks about lowercased words, and about the unknown ones again with a capital, since they may be names. */
export async function askAnalyser(
  analyser: Analyser,
  words: readonly string[],
  language: string,
): Promise<StemLengths[]> {
  const result: StemLengths[] = words.map(() => null);
  for (const spell of [String, (word: string) => capitalize(word, language)]) {
    const open = [...words.keys()].filter((i) => result[i] === null && isAlphabetic(words[i]));
    while (open.length > 0) {
      const asked = open.splice(0, REQUESTS_AT_ONCE);
      for (const [n, [unit]] of (await analyser.analyse(asked.map((i) => spell(words[i])))).entries()) {
        const whole = typeof unit === "object" && foldCase(unit.surface, language) === words[asked[n]];
        if (whole) result[asked[n]] = stemLengths(unit, language);
      }
    }
  }
  return result;
}

/** The known words of a saved stream. A word's analyses in lower case come before those with capitals. */
export async function readAnalyses(path: string, language: string): Promise<Map<string, readonly number[]>> {
  const [lower, other] = [0, 1].map(() => new Map<string, readonly number[]>());
  for await (const units of readUnits(path)) {
    for (const unit of units) {
      const lengths = isAlphabetic(unit.surface) && stemLengths(unit, language);
      if (!lengths) continue;
      const word = detach(foldCase(unit.surface, language));
      const table = word === unit.surface ? lower : other;
      // In a disambiguated stream, each occurrence has only one of the word's readings.
      table.set(
        word,
        [...new Set([...(table.get(word) ?? []), ...lengths])].sort((a, b) => a - b),
      );
    }
  }
  return new Map([...other, ...lower]);
}
