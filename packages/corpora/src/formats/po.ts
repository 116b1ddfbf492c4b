import { describeError, InputError, joinLines, readLineBatches } from "@morphgrid/common";
import type { GetTextTranslations } from "gettext-parser";
import { findLanguage } from "../languages.ts";
import { oneLine, type Pair, type ReadOptions, wrongLanguages } from "./reader.ts";

/** The parser holds a whole file in memory. The largest real catalogues are a tenth of this. */
const MAX_CHARACTERS = 100e6;

/** The parser knows no escapes of bytes, such as `\303\244` for ä. */
function decodeByteEscapes(line: string): string {
  return line.replace(/\\\\|(?:\\[0-7]{1,3}|\\x[\da-fA-F]{1,2})+/g, (run) => {
    if (run === "\\\\") return run;
    const bytes = run
      .split("\\")
      .slice(1)
      .map((code) => (code[0] === "x" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8)));
    return Buffer.from(bytes)
      .toString()
      .replace(/["\\]/g, "\\$&")
      .replace(/\p{Cc}/gu, "\\n");
  });
}

async function parsePo(path: string): Promise<GetTextTranslations> {
  const { po } = await import("gettext-parser");
  let text = "";
  for await (const lines of readLineBatches(path)) {
    text += joinLines(lines.map(decodeByteEscapes));
    if (text.length > MAX_CHARACTERS)
      throw new InputError(`${path}: a PO file may have at most 100 million characters.`);
  }
  try {
    return po.parse(text, { validation: true });
  } catch (error) {
    // Real catalogues often have more or fewer plural forms than their header says, which is harmless here.
    if (error instanceof RangeError && error.message.startsWith("Plural")) return po.parse(text);
    const { lineNumber } = error as { lineNumber?: number };
    throw new InputError(describeError(error, lineNumber ? `${path}:${lineNumber}` : path));
  }
}

/** gettext catalogues: one pair for each entry, from its singular. Fuzzy entries are guesses, and are left out. */
export async function* readPo(path: string, { languages, onUntranslated }: ReadOptions): AsyncGenerator<Pair[]> {
  const { headers, translations } = await parsePo(path);
  const language = headers?.Language || languages.target;
  const forward = findLanguage([language], languages.target) === 0;
  if (!forward && findLanguage([language], languages.source) < 0) throw wrongLanguages(path, [language], languages);
  const entries = Object.values(translations).flatMap((context) => Object.values(context));
  yield entries
    .filter(({ msgid }) => msgid !== "")
    .flatMap(({ msgid, msgstr, comments }, i): Pair[] => {
      const [original, translation] = [oneLine(msgid), oneLine(msgstr?.[0] ?? "")];
      if (!translation || /\bfuzzy\b/.test(comments?.flag ?? "")) {
        onUntranslated();
        return [];
      }
      return [{ line: i + 1, source: forward ? original : translation, target: forward ? translation : original }];
    });
}
