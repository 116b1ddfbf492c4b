// Boundary precision, recall and F1 of each segmenter, on Turkish and Kazakh. None sees a gold segmentation in training.
//   npx tsx tools/benchmarks/boundaries.ts DATA_FOLDER
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { joinLines, lowercase, readLines, seededRandom, shuffle } from "@morphgrid/common";
import {
  boundaryScores,
  type Gold,
  learnSegmenter,
  loadSegmenter,
  type MethodSettings,
  readGold,
  type TrainingText,
  tally,
  wordsOf,
} from "@morphgrid/segmentation";

const data = (path: string): string => join(process.argv[2], path);

/** Lowercased, as the gold words are. */
function textOf(lines: readonly string[], language: string, translations: readonly string[] = []): TrainingText {
  const sentences = lines.map((line) => wordsOf(lowercase(line, language)));
  return {
    counts: tally(sentences.flat()),
    async *pairs() {
      yield translations.map((translation, i) => [wordsOf(translation), sentences[i]]);
    },
  };
}

async function goldOf(lines: readonly string[]): Promise<Gold> {
  const folder = mkdtempSync(join(tmpdir(), "morphgrid-"));
  writeFileSync(join(folder, "gold"), joinLines(lines));
  return readGold(join(folder, "gold")).finally(() => rmSync(folder, { recursive: true }));
}

async function score(name: string, text: TrainingText, settings: MethodSettings, gold: Gold): Promise<void> {
  const { model } = await learnSegmenter(text, settings);
  const { precision, recall, f1 } = await boundaryScores(loadSegmenter(model.split("\n")), gold.words);
  console.log(`| ${name} | ${[precision, recall, f1].map((value) => value?.toFixed(3)).join(" | ")} |`);
}

async function scoreAll(language: string, text: TrainingText, stream: string, gold: Gold): Promise<void> {
  console.log(`${language}: ${text.counts.size} types in training, ${gold.words.size} gold words`);
  for (const method of ["bpe", "volt", "unigram", "morfessor", "affixes"])
    await score(method, text, { method, language }, gold);
  const hybrid = { method: "hybrid", language, analyses: data(`apertium-analyses/${stream}`) };
  await score("hybrid", text, hybrid, gold);
  await score("hybrid, split suffixes", text, { ...hybrid, splitSuffixes: true }, gold);
}

const [turkish, english] = await Promise.all(
  ["tr", "en"].map((side) => readLines(data(`tatoeba-eng-tur-tokenised/pairs.${side}.gz`))),
);
// The odd lines were used to choose settings.
const heldOut = await goldOf(
  (await readLines(data("morphochallenge2010/goldstd_combined.segmentation.tur"))).filter((_, i) => i % 2 === 1),
);
await scoreAll("tr", textOf(turkish, "tr"), "tur.stream.gz", heldOut);
await score("aligned", textOf(turkish, "tr", english), { method: "aligned" }, heldOut);
await score(
  "aligned, translations shuffled",
  textOf(turkish, "tr", shuffle(english, seededRandom(1))),
  { method: "aligned" },
  heldOut,
);

const kazakh = (await readLines(data("apertium-kaz/segmentation-corpus.tsv.gz"))).map((line) => lowercase(line, "kk"));
await scoreAll(
  "kk",
  textOf(
    kazakh.map((line) => line.split("\t")[0]),
    "kk",
  ),
  "kaz.stream.gz",
  await goldOf(kazakh),
);
