// If an output here changes, stores hold stale results: raise that method's version, and pin the new pair.
import { sha256 } from "@morphgrid/common";
import { expect, test } from "vitest";
import { toyPairs } from "../../../tests/support/cli.ts";
import { fileWith } from "../../../tests/support/files.ts";
import { learnSegmenter, loadSegmenter, METHODS, readTrainingText, segmentationSchema } from "./index.ts";

const pairs = toyPairs(200).map((pair) => pair.split("\t").map((side) => side.match(/\p{L}+/gu) ?? []));
const STREAM = ["koira", "kissa", "talo", "järvi", "kala"].flatMap((stem) =>
  Object.entries({ "": "nom", ssa: "ine", sta: "ela", n: "gen" }).map(
    ([end, tag]) => `^${stem}${end}/${stem}<n><${tag}>$`,
  ),
);

const PINNED: Record<string, [settings: object, version: number, output: string]> = {
  bpe: [{ merges: 30 }, 1, "aea4acb12c86"],
  volt: [{ step: 10, maxMerges: 50 }, 1, "cfcaa781b639"],
  unigram: [{ pieces: 30 }, 1, "784c2aff1d77"],
  morfessor: [{}, 1, "8316da845da2"],
  hybrid: [{ analyses: fileWith(STREAM), language: "fi" }, 1, "ec1129b3bf3f"],
  affixes: [{ sweeps: 20 }, 1, "bbbd7d0854ac"],
  aligned: [{ pieces: 30 }, 1, "1a119d75203e"],
  char: [{}, 1, "fb191b55b40f"],
  word: [{}, 1, "f0f48a2712d3"],
  command: [{ apply: "sed 's/ssa$/ ssa/'" }, 1, "c1a03925efb7"],
};

test.each(Object.keys(METHODS))("%s cuts as its version always has", async (method) => {
  const [settings, ...pinned] = PINNED[method];
  const text = await readTrainingText([fileWith(pairs.map(([, target]) => target.join(" ")))]);
  async function* batches() {
    yield pairs.map(([source, target]) => [source, target]);
  }
  const { model } = await learnSegmenter(
    { ...text, pairs: batches },
    segmentationSchema.parse({ method, ...settings }),
  );
  const segmenter = loadSegmenter(model.split("\n"));
  const words = [...text.counts.keys(), "metsässä", "kalatalossa"].sort();
  await segmenter.prepare?.(words);
  const output = sha256(JSON.stringify(words.map((word) => segmenter.split(word)))).slice(0, 12);
  expect([METHODS[method].version ?? 1, output]).toEqual(pinned);
});
