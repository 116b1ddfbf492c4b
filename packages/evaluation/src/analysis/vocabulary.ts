import { detach, foldCase, InputError } from "@morphgrid/common";
import { tokenize as byDefault, canonical, readSentences, type Tokenizer } from "@morphgrid/corpora";

/** How often some files have each word, in lower case. They may be running text or lists of words. */
export async function countForms(
  paths: readonly string[],
  language: string,
  tokenize: Tokenizer = byDefault,
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for (const path of paths) {
    let empty = true;
    for await (const lines of readSentences(path)) {
      for (const word of lines.flatMap((line) => tokenize(canonical(line)).words)) {
        empty = false;
        const form = foldCase(word, language);
        const count = counts.get(form);
        counts.set(count === undefined ? detach(form) : form, (count ?? 0) + 1);
      }
    }
    if (empty) throw new InputError(`${path}: holds no words.`);
  }
  return counts;
}
