import { InputError, isRecord } from "@morphgrid/common";
import { languageFinder } from "../languages.ts";
import { areNumbers, headerColumns } from "./header.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";

export interface Item {
  line: number;
  record: Record<string, unknown>;
}

/** Pairs from objects whose keys name the languages, or are `source` and `target`. */
export async function* pairsOfRecords(
  path: string,
  batches: AsyncIterable<Item[]>,
  { languages, onUntranslated }: ReadOptions,
): AsyncGenerator<Pair[]> {
  const findKeys = languageFinder((keys) => headerColumns(keys, languages));
  let firstKeys: string[] | undefined;
  let found = false;
  for await (const items of batches) {
    yield items.flatMap(({ line, record: whole }): Pair[] => {
      // Hugging Face's data sets nest the sentences under "translation".
      const record = isRecord(whole.translation) ? whole.translation : whole;
      const keys = Object.keys(record);
      firstKeys ??= keys;
      const chosen = findKeys(keys)?.map((i) => keys[i]);
      if (!chosen || chosen.some((key) => record[key] === null || record[key] === undefined)) {
        onUntranslated();
        return [];
      }
      if (chosen.some((key) => typeof record[key] === "object"))
        throw new InputError(`${path}:${line}: a sentence must be a string.`);
      const [source, target] = chosen.map((key) => oneLine(String(record[key])));
      const ids = !found && keys.length > 2 && chosen.find((key) => areNumbers(key, [String(record[key])]));
      if (ids) throw new InputError(`${path}:${line}: "${ids}" holds an id, and no other key names that language.`);
      found = true;
      return [{ line, source, target }];
    });
  }
  if (firstKeys && !found) throw wrongLanguages(path, firstKeys, languages);
}
