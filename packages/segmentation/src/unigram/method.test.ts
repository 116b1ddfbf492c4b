import { join } from "node:path";
import { readLines } from "@morphgrid/common";
import { expect, test } from "vitest";
import { floresWords, folderWith } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { learnSegmenter, loadSegmenter } from "../methods.ts";
import { tally } from "../words.ts";

test("cuts as SentencePiece does with its vocabulary, and learns one as good", async (context) => {
  const sentences = await floresWords(context, "fin");
  const [seen, unseen] = [sentences.slice(0, 800), sentences.slice(800).flat()];
  const folder = folderWith({ text: seen.map((words) => words.join(" ")) });
  const theirs: string[][] = python(
    `
import os, sentencepiece
os.chdir(data["folder"])
for kind in ("unigram", "bpe"):
    sentencepiece.SentencePieceTrainer.train(input="text", model_prefix=kind, model_type=kind, vocab_size=1003,
        character_coverage=1, normalization_rule_name="identity", num_threads=1, minloglevel=2)
pieces = sentencepiece.SentencePieceProcessor("unigram.model").encode(data["unseen"], out_type=str)
result = [[piece.lstrip("▁") for piece in word if piece != "▁"] for word in pieces]`,
    { folder, unseen },
  );
  const vocabulary = await readLines(join(folder, "unigram.vocab"));
  const { split } = loadSegmenter(vocabulary);
  // The file rounds the scores, which decides a few ties the other way.
  expect(unseen.filter((word, i) => split(word).join() !== theirs[i].join()).length).toBeLessThan(unseen.length / 200);

  const { model, facts } = await learnSegmenter({ counts: tally(seen.flat()) }, { method: "unigram", pieces: 1000 });
  const lines = model.split("\n");
  expect(facts.pieces).toBe(1000);
  expect(unseen.flatMap(loadSegmenter(lines).split).length / theirs.flat().length).toBeCloseTo(1, 1);
  const pieces = new Set(lines.map((line) => line.split("\t")[0]));
  expect(vocabulary.filter((line) => pieces.has(line.split("\t")[0])).length).toBeGreaterThan(500);

  const ranks = await readLines(join(folder, "bpe.vocab"));
  expect(() => loadSegmenter(ranks)).toThrow("ranks of a SentencePiece BPE model");
});

test("says so when the text allows fewer pieces, or needs more", async () => {
  const learn = (pieces: number) => learnSegmenter({ counts: tally(["talo", "talo"]) }, { method: "unigram", pieces });
  expect((await learn(100)).shortfall).toBe("only 6 of 100 pieces");
  expect((await learn(2)).shortfall).toBe("no fewer than its 5 characters");
});
