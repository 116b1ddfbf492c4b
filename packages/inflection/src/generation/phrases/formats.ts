import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { groupBy, InputError, joinLines, listFolder } from "@morphgrid/common";
import { formatPharaoh } from "@morphgrid/corpora";
import type { Phrase } from "./tables.ts";

/** Those of Moses's own escaping script. They keep cdec from seeing markup and non-terminals too. */
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "|": "&#124;",
  "<": "&lt;",
  ">": "&gt;",
  "'": "&apos;",
  '"': "&quot;",
  "[": "&#91;",
  "]": "&#93;",
};

function escapeWords(words: readonly string[]): string {
  return words.join(" ").replace(/[&|<>'"[\]]/g, (mark) => ESCAPES[mark]);
}

interface PhraseFormat {
  row(phrase: Phrase): string[];
  input(text: string, number: number, table: string): string;
}

export const PHRASE_FORMATS = {
  // Moses takes the logarithm of every score.
  moses: {
    row({ source, target, links, sourceGivenTarget, targetGivenSource, synthetic }) {
      const logs = [Number(synthetic !== undefined), synthetic?.logProb ?? 0, synthetic?.categories.length ?? 0];
      const scores = [sourceGivenTarget, targetGivenSource, ...logs.map(Math.exp)];
      return [
        escapeWords(source),
        escapeWords(target),
        scores.map((score) => Number(score.toPrecision(6))).join(" "),
        formatPharaoh(links),
      ];
    },
    input: (text) => text,
  },
  // cdec reads no exponent in a number that lacks a decimal point.
  cdec: {
    row({ source, target, links, sourceGivenTarget, targetGivenSource, synthetic }) {
      const features = [
        `EgivenF=${Math.log(targetGivenSource).toFixed(6)}`,
        `FgivenE=${Math.log(sourceGivenTarget).toFixed(6)}`,
      ];
      if (synthetic) {
        features.push("Synthetic=1", `InflectionLogProb=${synthetic.logProb.toFixed(6)}`);
        for (const [name, { length }] of groupBy(synthetic.categories, (category) => category.replace(/\W/g, "")))
          features.push(`Inflected${name && `_${name}`}=${length}`);
      }
      return ["[X]", escapeWords(source), escapeWords(target), features.join(" "), formatPharaoh(links)];
    },
    input: (text, number, table) => `<seg id="${number}" grammar="${table}"> ${text} </seg>`,
  },
} satisfies Record<string, PhraseFormat>;

/** Writes `grammar.N.gz` for each sentence, counted from 0, and `input.txt` to decode. Gives the rows of each sort. */
export function writePhraseTables(
  folder: string,
  tables: Iterable<{ words: string[]; phrases: Phrase[] }>,
  format: keyof typeof PHRASE_FORMATS,
): { ordinary: number; synthetic: number } {
  if (listFolder(folder).length > 0) throw new InputError(`${folder} is not empty.`);
  if (format === "cdec" && /["<>]/.test(resolve(folder)))
    throw new InputError(`${resolve(folder)}: cdec cannot read a path with ", < or >.`);
  mkdirSync(folder, { recursive: true });
  const { row, input }: PhraseFormat = PHRASE_FORMATS[format];
  const counts = { ordinary: 0, synthetic: 0 };
  let number = 0;
  writeFileSync(join(folder, "input.txt"), "");
  for (const { words, phrases } of tables) {
    const path = resolve(folder, `grammar.${number}.gz`);
    writeFileSync(path, gzipSync(joinLines(phrases.map((phrase) => row(phrase).join(" ||| ")))));
    appendFileSync(join(folder, "input.txt"), `${input(escapeWords(words), number++, path)}\n`);
    for (const { synthetic } of phrases) counts[synthetic ? "synthetic" : "ordinary"]++;
  }
  return counts;
}
