// Puts many languages through the check, cleaning and a round trip of tokenising.
// Usage: scripts.ts SOURCE_FILE TARGET_FILE...   The ending or last part of each name is its language, as in NTREX-128.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { readLines } from "@morphgrid/common";
import { corpusSchema, detokenize, prepareCorpus, tokenize } from "@morphgrid/corpora";
import { joinTokens, markWords } from "@morphgrid/segmentation";

const [source, ...targets] = process.argv.slice(2);
const languageOf = (path: string): string => basename(path, ".txt").split(".").at(-1) ?? "";
const squeezed = (text: string): string =>
  text
    .split(/\p{White_Space}+/u)
    .filter(Boolean)
    .join(" ");

console.log("language\twords a line\tchanged lines\ttoo long %\tunequal %\terrors\twarnings");
for (const target of targets) {
  const lines = await readLines(target);
  const sentences = lines.map(tokenize);
  const changed = sentences.filter(
    (sentence, i) =>
      detokenize(sentence) !== lines[i] || joinTokens(markWords(sentence).join(" ")) !== squeezed(lines[i]),
  );
  const folder = mkdtempSync(join(tmpdir(), "morphgrid-"));
  const settings = corpusSchema.parse({
    source: languageOf(source),
    target: languageOf(target),
    train: { source, target },
    test: { holdOut: 1 },
    check: { misaligned: "accept", swapped: "accept" },
  });
  const { dropped, checks } = await prepareCorpus(settings, folder).finally(() => rmSync(folder, { recursive: true }));
  const found = (severity: string): string =>
    checks[0].findings
      .flatMap((one) => (one.severity === severity ? `${one.kind} ${one.from}-${one.to}` : []))
      .join(", ");
  const share = (count = 0): string => ((100 * count) / lines.length).toFixed(2);
  const words = sentences.reduce((total, { words }) => total + words.length, 0) / lines.length;
  const row = [settings.target, words.toFixed(1), changed.length, share(dropped.tooLong), share(dropped.ratio)];
  console.log([...row, found("error"), found("warning")].join("\t"));
}
