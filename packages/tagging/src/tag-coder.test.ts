import { mean } from "@morphgrid/common";
import { expect, test } from "vitest";
import type { TagType } from "./settings.ts";
import { TagCoder } from "./tag-coder.ts";

function sentence(name: string, ...tags: string[]) {
  const analyses = tags.map((text) => ({ lemma: "_", upos: text.split(" ")[0], feats: text.split(" ")[1] ?? "_" }));
  return { words: tags.map(() => name), spaces: [], analyses };
}

async function learn(sentences: ReturnType<typeof sentence>[], type: TagType, noise = 0) {
  async function* batches() {
    yield sentences;
  }
  return TagCoder.learn(batches(), type, noise);
}

test.each([
  ["dummy", [["tag", "tag", "tag"]]],
  ["pos", [["NOUN", "V", "?"]]],
  ["morphology", [["NOUN|Case=Loc", "V|PST|SG", "?"]]],
  [
    "pos+features",
    [
      ["NOUN", "V", "?"],
      ["Case=Loc", "PST|SG", "Case=Loc"],
    ],
  ],
] as const)("%s tags, of which one is new", async (type, expected) => {
  const coder = await learn([sentence("a", "NOUN Case=Loc", "_ PST;SG;V")], type);
  const layers = coder.encode(sentence("b", "NOUN Case=Loc", "_ PST;SG;V", "ADJ Case=Loc"));
  expect(layers.map((ids) => ids.map((id) => coder.labels[id]))).toEqual(expected);
});

test.each([0.2, 1])("noise of %f makes that share of tags wrong, and the same ones every time", async (noise) => {
  const text = Array.from({ length: 2000 }, (_, i) => sentence(`w${i}`, "N", "N", "N", "V", "ADJ"));
  const [clean, noisy] = [await learn(text, "pos"), await learn(text, "pos", noise)];
  const [right, given] = [clean, noisy].map((coder) => text.flatMap((one) => coder.encode(one)[0]));
  expect(Math.abs(mean(given.map((id, i) => Number(id !== right[i]))) - noise)).toBeLessThan(0.015);
  expect(given).not.toContain(0);
  expect(new TagCoder(JSON.parse(JSON.stringify(noisy.data))).encode(text[7])[0]).toEqual(given.slice(35, 40));
});
