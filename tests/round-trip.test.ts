import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { joinLines, seededRandom } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import {
  joinPieces,
  joinTokens,
  learnSegmenter,
  lineSegmenter,
  loadSegmenter,
  METHODS,
  prepareLines,
  segmentFile,
  type TrainingText,
  wordsOf,
} from "@morphgrid/segmentation";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith } from "./support/files.ts";
import { awkwardLine } from "./support/text.ts";

const STEMS = ["ab", "ba", "aba"];
const analyses = fileWith(
  STEMS.flatMap((stem) => ["", "a", "b", "ı"].map((suffix) => `^${stem}${suffix}/${stem}<n>$`)),
);
const KNOWN = STEMS.flatMap((stem) => [stem, `${stem}a`, `${stem}b`, `${stem}ı`]).join(" ");

/** What each method needs, or what keeps it quick. */
const LEARN: Record<string, object> = {
  volt: { step: 2, maxMerges: 9 },
  unigram: { pieces: 30 },
  hybrid: { language: "tr", analyses, splitSuffixes: true, merges: 5, guessOdds: 1 },
  affixes: { language: "tr", sweeps: 3 },
  aligned: { pieces: 30 },
  command: { apply: "LC_ALL=C sed 's/a/a /'" },
};

async function learnFrom(line: string, method: string, settings = {}) {
  const words = wordsOf(`${line} ${KNOWN}`);
  const text: TrainingText = {
    counts: new Map(words.map((word) => [word, 2])),
    async *pairs() {
      yield words.map((word) => [["x"], [word]]);
    },
  };
  return loadSegmenter((await learnSegmenter(text, { method, ...LEARN[method] })).model.split("\n"), settings);
}

const variants: [string, object][] = [
  ...Object.keys(METHODS).map((name): [string, object] => [name, {}]),
  ["bpe", { dropout: 0.3 }],
  ["bpe", { glossaries: ["ab", "@"] }],
  ["hybrid", { dropout: 0.3 }],
  ["unigram", { alpha: 0.2 }],
  ["morfessor", { smoothing: 1 }],
];

test.each(variants)("joining undoes %s %j", (method, settings) =>
  fc.assert(
    fc.asyncProperty(awkwardLine, awkwardLine, async (seen, unseen) => {
      const segmenter = await learnFrom(seen, method, settings);
      for (const [tokenizer, join] of [
        [undefined, joinPieces],
        [tokenize, joinTokens],
      ] as const) {
        await prepareLines(segmenter, [seen, unseen], tokenizer);
        const segment = lineSegmenter(segmenter, { random: seededRandom(1), tokenizer });
        expect([seen, unseen].map((line) => join(segment(line)))).toEqual([seen, unseen]);
      }
    }),
    {
      numRuns: method === "command" ? 15 : 100,
      examples: [
        ["yaz@@ bana", "kat▁iki"],
        ["ఫోన్\u200cలో", "അവന്\u200d"],
        ["a@@", ""],
        ["+ # <unk> [stems]", "ABAI İ̇ABA"],
      ],
    },
  ),
);

// At this length, quadratic time would be taken for a hang.
test.each(variants)("%s %j learns from a long word, and cuts a line without spaces", async (method, settings) => {
  const random = seededRandom(1);
  const word = (length: number) => Array.from({ length }, () => "abıc"[Math.floor(random() * 4)]).join("");
  const [segmenter, line] = [await learnFrom(word(10_000), method, settings), word(200_000)];
  await prepareLines(segmenter, [line]);
  expect(joinPieces(lineSegmenter(segmenter, { random })(line)) === line).toBe(true);
});

test.each(variants)("the file filter gives what the line segmenter does, for %s %j", async (method, settings) => {
  const lines = fc.sample(awkwardLine, 150).map((line) => `x${line}`);
  const segmenter = await learnFrom(lines.slice(0, 20).join(" "), method, settings);
  const text = [...lines, "", ...lines];
  const filtered = await buffer(Readable.from(segmentFile(segmenter, fileWith(text), { random: seededRandom(3) })));
  await prepareLines(segmenter, lines);
  expect(filtered.toString()).toBe(joinLines(text.map(lineSegmenter(segmenter, { random: seededRandom(3) }))));
});

test("spacing marks attach to punctuation, so a word is always the same token", async () => {
  const segment = lineSegmenter(await learnFrom("kedi", "word"), { tokenizer: tokenize });
  expect(segment('"kedi" (kedi).')).toBe('"￭ kedi ￭" (￭ kedi ￭) ￭.');
});

test("marks that a translator leaves dangling do not reach the output", () => {
  expect(joinTokens("￭, kedi@@ ￭. (￭ ￭) ev@@")).toBe(", kedi. () ev");
});
