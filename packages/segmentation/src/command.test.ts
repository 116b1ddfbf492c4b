import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { fileWith } from "../../../tests/support/files.ts";
import { peer } from "../../../tests/support/python.ts";
import { learnSegmenter, loadSegmenter } from "./methods.ts";

const counts = new Map(Object.entries({ low: 5, lower: 2, newest: 6, widest: 3 }));

async function split(settings: object, words: string[], afterLearning = () => {}): Promise<string[][]> {
  const { model } = await learnSegmenter({ counts }, { method: "command", ...settings });
  afterLearning();
  const segmenter = loadSegmenter(model.split("\n"));
  await segmenter.prepare?.(words);
  return words.map(segmenter.split);
}

test("subword-nmt serves as a command, and gives what our BPE does", async () => {
  const program = JSON.stringify(peer("subword-nmt"));
  const settings = { learn: `${program} learn-bpe -s 5 > codes`, apply: `${program} apply-bpe -c codes` };
  const ours = loadSegmenter((await learnSegmenter({ counts }, { method: "bpe", merges: 5 })).model.split("\n"));
  const words = ["lowest", "$(exit)", "`new`;"];
  expect(await split(settings, words)).toEqual(words.map(ours.split));
});

test("a model holds its scripts and what learning left in folders", async () => {
  const script = fileWith(["#!/bin/sh", 'sed "s/$(cat link)/& /; s/^/▁/"'], "cut.sh");
  const settings = {
    files: [script],
    learn: "mkdir out && head -n 1 train.txt > out/first && ln -s out/first link",
    apply: "./cut.sh",
  };
  expect(await split(settings, ["lowly"], () => rmSync(script))).toEqual([["low", "ly"]]);
});

test.each([
  [{ learn: "echo no memory >&2; exit 3", apply: "cat" }, "failed with exit code 3: no memory"],
  [{ apply: "head -n 2" }, "wrote 2 lines for 4 words"],
  [{ apply: "tr a-z A-Z" }, 'turned "low" into "LOW", whose pieces do not spell it'],
])("%j fails at learning, with the cause", async (settings, message) => {
  await expect(learnSegmenter({ counts }, { method: "command", ...settings })).rejects.toThrow(message);
});
