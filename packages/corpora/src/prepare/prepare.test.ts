import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileWith, folderWith, sharedData } from "../../../../tests/support/files.ts";
import { corpusSchema } from "../settings.ts";
import { prepareCorpus } from "./prepare.ts";

async function prepare(train: string[] | string, settings: object = {}) {
  const folder = folderWith();
  const defaults = { source: "en", target: "fi", dev: fileWith(["dev\tkehitys"]), test: fileWith(["test\tkoe"]) };
  const parsed = corpusSchema.parse({
    ...defaults,
    train: Array.isArray(train) ? fileWith(train) : train,
    ...settings,
  });
  const facts = await prepareCorpus(parsed, folder);
  return { facts, lines: (name: string) => readFileSync(join(folder, name), "utf8").split("\n").slice(0, -1) };
}

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `line ${i}\trivi ${i}`);

test("drops unfit pairs from both sides together, and counts why", async () => {
  const rows = [
    "house\ttalo",
    "\t",
    "lake\t ",
    `${"a ".repeat(151)}\t${"b ".repeat(149)}`,
    `x\t${"y".repeat(30)}`,
    "house\ttalo",
    "phone\tఫోన్\u200cలో",
  ];
  const { facts, lines } = await prepare(rows);
  expect(facts.dropped).toEqual({ empty: 2, tooLong: 1, ratio: 1, duplicate: 1 });
  expect([lines("train.source"), lines("train.target")]).toEqual([
    ["house", "phone"],
    ["talo", "ఫోన్\u200cలో"],
  ]);
});

test("removes training pairs that repeat a test sentence, and leaves the test set whole", async () => {
  const tests = ["The well is dry.\tyksi", "\t", "goats eat  thorns\tkaksi"];
  const { facts, lines } = await prepare(
    ["Keep me.\tPidä.", "The well is dry.\tKuiva.", "Goats eat thorns.\tVuohet.", "Other.\tKEHITYS!"],
    {
      test: fileWith(tests),
    },
  );
  expect(facts.dropped).toEqual({ exactOverlap: 1, normalisedOverlap: 2 });
  expect(lines("dropped.tsv").slice(1)).toEqual([
    "1\t2\texactOverlap\ttest:1",
    "1\t3\tnormalisedOverlap\ttest:3",
    "1\t4\tnormalisedOverlap\tdev:1",
  ]);
  expect(lines("test.source")).toEqual(["The well is dry.", "goats eat  thorns"]);
});

test("sizes nest, whatever the order of the file, and share their held-out sets", async () => {
  const small = await prepare(numbered(300), { size: 20, test: { holdOut: 30 } });
  const large = await prepare(numbered(300).reverse(), { size: 100, test: { holdOut: 30 } });
  expect([small.facts.pairs.train, large.facts.pairs.train]).toEqual([20, 100]);
  expect(large.lines("train.source")).toEqual(expect.arrayContaining(small.lines("train.source")));
  expect(large.lines("test.source").sort()).toEqual(small.lines("test.source").sort());
  expect(small.lines("train.source")).not.toEqual(numbered(20).map((row) => row.split("\t")[0]));
});

test("the reverse direction has the same split", async () => {
  const [forward, reverse] = await Promise.all(
    [false, true].map((reverse) => prepare(numbered(99), { reverse, test: { holdOut: 9 } })),
  );
  expect(reverse.lines("test.source")).toEqual(forward.lines("test.target"));
  expect(reverse.lines("train.target")).toEqual(forward.lines("train.source"));
});

test("holding out from Tatoeba puts no sentence in two parts", async (context) => {
  const corpus = sharedData(context, "tatoeba-manythings/eng-fin.tsv.gz");
  const { facts, lines } = await prepare(corpus, { dev: { holdOut: 1000 }, test: { holdOut: 2000 } });
  expect(facts.pairs).toMatchObject({ dev: 1000, test: 2000 });
  // Whole groups were moved, so there was nothing left to remove.
  expect(facts.dropped.exactOverlap).toBeUndefined();
  for (const side of ["source", "target"]) {
    const parts = ["train", "dev", "test"].map(
      (part) => new Set(lines(`${part}.${side}`).map((line) => line.toLowerCase().replace(/[\s\p{P}]/gu, ""))),
    );
    expect(new Set(parts.flatMap((part) => [...part])).size).toBe(parts[0].size + parts[1].size + parts[2].size);
  }
});

test.each([
  [{ clean: { maxWords: 1 } }, /of 10 pairs, no pair is left to train on \(10 too long\)/],
  [{ size: 11 }, /corpus.size is 11, but only 10 are left/],
  [{ test: { holdOut: 11 } }, /cannot hold out 11 test pairs/],
])("refuses %j", (settings, message) => expect(prepare(numbered(10), settings)).rejects.toThrow(message));

test("several files form one training set, and monolingual text leaves out test sentences", async () => {
  const train = [fileWith(["a\tb"]), fileWith(['{"fin": "d", "eng": "c"}'], "more.jsonl")];
  const { lines } = await prepare([], {
    train,
    reverse: true,
    monolingual: { target: fileWith(["järvi", "Koe!", ""]) },
  });
  expect([lines("train.source"), lines("monolingual.source"), lines("monolingual.target")]).toEqual([
    ["b", "d"],
    ["järvi"],
    [],
  ]);
});

test("pivoting pairs up translations of one sentence, without multiplying them", async () => {
  const finnish = fileWith(["Yes.\tKyllä.", "Yes.\tJoo.", "Go?\tMene?", "Only here.\tVain.", "Hi.\tHei."]);
  const turkish = fileWith(["hi\tSelam.", "Go.\tGit.", "Yes!\tEvet.", "Yes.\tHe.", "Yes.\tPeki."]);
  const { lines } = await prepare([], {
    source: "fi",
    target: "tr",
    train: { pivot: "en", corpora: [finnish, turkish] },
  });
  expect(lines("train.source")).toEqual(["Kyllä.", "Joo.", "Joo.", "Hei."]);
  expect(lines("train.target")).toEqual(["Evet.", "He.", "Peki.", "Selam."]);
});
