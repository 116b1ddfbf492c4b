import { InputError, isBlank, isRecord, readLineBatches } from "@morphgrid/common";
import { languageFinder } from "../languages.ts";
import { headerColumns } from "./layout.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";

function parseRecord(text: string, place: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    // Hugging Face's datasets nest the sentences under "translation".
    if (isRecord(value)) return isRecord(value.translation) ? value.translation : value;
  } catch {}
  throw new InputError(`${place}: not a JSON object. JSON Lines has one whole object on each line.`);
}

/** One object a line, whose keys name the languages, or are `source` and `target`. */
export async function* readJsonLines(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  const findKeys = languageFinder((keys) => headerColumns(keys, languages));
  let line = 0;
  let firstKeys: string[] | undefined;
  let found = false;
  for await (const lines of readLineBatches(path)) {
    yield lines.flatMap((text): Pair[] => {
      line++;
      if (isBlank(text)) return [];
      const record = parseRecord(text, `${path}:${line}`);
      firstKeys ??= Object.keys(record);
      const values = findKeys(Object.keys(record))?.map((i) => Object.values(record)[i]);
      if (!values || values.includes(null)) {
        onUntranslated();
        return [];
      }
      if (values.some((value) => typeof value === "object"))
        throw new InputError(`${path}:${line}: a sentence must be a string.`);
      found = true;
      return [{ line, source: oneLine(String(values[0])), target: oneLine(String(values[1])) }];
    });
  }
  if (firstKeys && !found) throw wrongLanguages(path, firstKeys, languages);
}
