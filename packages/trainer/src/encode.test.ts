import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tokenize } from "@morphgrid/corpora";
import { countFileWords, joinTokens, learnSegmenter } from "@morphgrid/segmentation";
import { expect, test } from "vitest";
import { toyPairs } from "../../../tests/support/cli.ts";
import { folderWith } from "../../../tests/support/files.ts";
import { python } from "../../../tests/support/python.ts";
import { Codec } from "./codec.ts";
import { encodeCorpus } from "./encode.ts";
import { workerPath } from "./python.ts";

const rows = toyPairs(200).map((row) => row.split("\t"));
const [sources, targets] = [0, 1].map((side) => rows.map((row) => row[side]));

async function encode(method: string, settings = {}): Promise<string> {
  const corpus = folderWith({
    "train.source": [...sources, "cold\rnight\u2028again"],
    "train.target": [...targets, "yö"],
    "dev.source": ["in dog.", "", "zebra"],
    "dev.target": ["koirassa.", "", "dog Ω"],
  });
  const counts = await countFileWords([join(corpus, "train.source"), join(corpus, "train.target")], tokenize);
  const segmenter = { model: (await learnSegmenter({ counts }, { method, merges: 40 })).model.split("\n"), settings };
  const folder = folderWith();
  await encodeCorpus(corpus, { source: segmenter, target: segmenter }, folder);
  return folder;
}

/** The target side as the worker sees it, in three epochs and in the dev set. */
function asWorkerSees(folder: string, seed: number): { epochs: string[][]; dev: string[] } {
  const { tokens } = JSON.parse(readFileSync(join(folder, "codec.json"), "utf8"));
  return python(
    `
sys.path.insert(0, data["worker"])
import numpy as np, pathlib
from morphgrid_worker.training.batches import BatchStream
from morphgrid_worker.translation.corpus import Corpus
folder = pathlib.Path(data["folder"])
tokens = data["tokens"][: json.loads((folder / "data.json").read_text())["targetVocabulary"]]
text = lambda pairs: [" ".join(tokens[i] for i in ids) for ids in np.split(pairs.target.values, pairs.target.offsets[1:-1])]
stream = BatchStream(Corpus(folder, "train"), 10**6, 1, data["seed"])
epochs = [[line for _, line in sorted(zip(stream.sentences(i)[0], text(stream.batches(i)[0])))] for i in range(3)]
result = {"epochs": epochs, "dev": text(Corpus(folder, "dev").take(np.arange(2)))}`,
    { worker: workerPath(), folder, tokens, seed },
  );
}

test("BPE-dropout changes with epoch and seed, repeats with the seed, and spares the dev set", async () => {
  const [first, second, plain] = await Promise.all([0.1, 0.1, 0].map((dropout) => encode("bpe", { dropout })));
  const { epochs, dev } = asWorkerSees(first, 7);
  expect(new Set(epochs.map(String)).size).toBe(3);
  expect(asWorkerSees(second, 7).epochs).toEqual(epochs);
  expect(asWorkerSees(first, 8).epochs).not.toEqual(epochs);
  for (const lines of epochs) expect(lines.map(joinTokens)).toEqual([...targets, "yö"]);
  const without = asWorkerSees(plain, 7);
  expect(new Set(without.epochs.map(String)).size).toBe(1);
  expect(dev[0]).toBe(without.dev[0]);
  expect(dev[1]).toMatch(/<unk>$/);
});

const textOf = (codec: Codec, parts: number[][]) => parts.map((ids) => codec.decode(ids)[0]).join(" ");

test("a codec spells unseen words with known pieces, and counts unseen characters", async () => {
  const codec = new Codec(await encode("bpe"));
  expect(textOf(codec, (await codec.encode(["of kissalla, talokala."].map(tokenize)))[0])).toBe(
    "of kissalla, talokala.",
  );
  expect(textOf(codec, (await codec.encode(["in Ω"].map(tokenize)))[0])).toBe("in");
  expect([codec.unknownWords, codec.unseenCharacters()]).toEqual([["Ω"], ["Ω"]]);
  const letters = [...new Set(sources.join("").match(/\p{L}/gu))];
  const line = letters.map((letter) => `${letter} ${letter}${letters[0]} ${letters[0]}${letter}`).join(" ");
  expect(textOf(codec, (await codec.encode([tokenize(line)]))[0])).toBe(line);
  expect((await codec.encode([tokenize(" \t")]))[0]).toEqual([]);
});

test("a word model knows only its frequent words", async () => {
  const codec = new Codec(await encode("word"));
  expect(textOf(codec, (await codec.encode(["the dog, night."].map(tokenize)))[0])).toBe("the dog, <unk>.");
});

test("a very long line is cut into parts without losing any of it", async () => {
  const codec = new Codec(await encode("char"));
  const line = "the dog, ".repeat(200).trim();
  expect((await codec.encode([line].map(tokenize)))[0].length).toBeGreaterThan(4);
  expect((await codec.encode([line].map(tokenize)))[0].flat()).toHaveLength(line.replaceAll(" ", "").length);
  expect(Math.max(...(await codec.encode(["o".repeat(10_000)].map(tokenize)))[0].map((part) => part.length))).toBe(256);
});
