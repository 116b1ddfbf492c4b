// Spelling, letters and long lines, through whole experiments.
import { beforeAll, expect, test } from "vitest";
import { json, morphgrid, TOY, testOutputs, toyPairs, toyProject } from "./support/cli.ts";
import { folderWith } from "./support/files.ts";
import { python } from "./support/python.ts";

const PAIRS = toyPairs(700).map((pair) => pair.replace("lintu", "l+ntu").replace("bird", "bïrd"));
const [TRAIN, DEV, TEST] = [PAIRS.slice(0, 600), PAIRS.slice(600, 640), PAIRS.slice(640)];
const decomposed = (lines: string[]) => lines.map((line) => line.normalize("NFD"));
const STUDY = {
  corpus: { source: "en", target: "fi", letters: "+", train: "train.tsv", dev: "dev.tsv", test: "test.tsv" },
  training: { ...TOY.training, maxEpochs: 8 },
  grid: {
    corpus: {
      clean: {},
      messy: { train: "messy.tsv" },
      decomposed: { test: "decomposed.tsv" },
    },
  },
};
let project: string;
const translate = (run: string, input: string) => morphgrid(project, `translate toy/${run}/seed1`, { input });

beforeAll(async () => {
  project = toyProject(STUDY, {
    "train.tsv": TRAIN,
    "dev.tsv": DEV,
    "test.tsv": TEST,
    "messy.tsv": decomposed(TRAIN).map((line) => `\u200e${line.replaceAll("ss", "s\u00ads")}`),
    "decomposed.tsv": decomposed(TEST),
  });
  expect((await json(project, "run toy.yaml")).steps.failed).toBe(0);
});

test("equivalent spellings share one model, and output is spelt as its references are", async () => {
  const [clean, messy, other] = await json(project, "results toy");
  expect([clean.chrf > 60, messy.chrf, other.bleu]).toEqual([true, clean.chrf, clean.bleu]);
  const [composed, apart] = testOutputs(project, "translate").sort((a, b) => a.length - b.length);
  expect([composed.includes("ä"), apart]).toEqual([true, composed.normalize("NFD")]);
  const texts = [apart.trimEnd().split("\n"), decomposed(TEST).map((pair) => pair.split("\t")[1])];
  expect(other.chrf).toBeCloseTo(
    python("import sacrebleu\nresult = sacrebleu.corpus_chrf(data[0], data[1:]).score", texts),
    9,
  );
  expect([clean.unknownRate, clean.unknownOutputRate]).toEqual([0, 0]);
});

test("translate reads any spelling alike, loses no sentence of a line, and counts what it has never seen", async () => {
  const sentences = ["in lake, the bïrd.", "of cat, on road.", "from house, the dog."];
  const marked = sentences[0].normalize("NFD").replace("lake", "la\u00adke");
  const { stdout, stderr } = await translate(
    "decomposed",
    [...sentences, marked, sentences.join(" "), "in Łódź."].join("\n"),
  );
  const lines = stdout.trimEnd().split("\n");
  expect(lines.slice(3, 5)).toEqual([lines[0], lines.slice(0, 3).join(" ")]);
  expect([stdout.includes("a\u0308"), stdout.includes("<unk>")]).toEqual([true, false]);
  expect(stderr).toContain("never seen 3 characters of this text, and cannot pass them on: Ł ó ź");
});

test("named letters stay inside words, in experiments and commands", async () => {
  const words = TEST.flatMap((pair) => pair.split("\t")[1].split(" ")).length;
  const [{ analyses }] = await json(project, "analyse toy/clean/seed1");
  expect(analyses[0].referenceWords).toBe(words);
  const cwd = folderWith({ "a.txt": ["t+r+k+a ye' t+r+k+a ye'"] });
  await morphgrid(cwd, "segment learn bpe --input a.txt --merges 20 --tokenize --letters +' --output codes");
  const { stdout } = await morphgrid(cwd, "segment apply --model codes --tokenize --letters +'", {
    input: "t+r+k+a, ye'.",
  });
  expect(stdout).toBe("t+r+k+a ￭, ye' ￭.\n");
});

test("score says when normal forms differ, and still equals sacreBLEU", async () => {
  const references = TEST.map((pair) => pair.split("\t")[1]);
  const cwd = folderWith({ ref: references, hyp: decomposed(references) });
  const { stdout, stderr } = await morphgrid(cwd, "score --ref ref --hyp hyp --format json");
  expect(stderr).toContain("hyp is in NFD, and ref in NFC");
  const texts = [decomposed(references), references];
  expect(JSON.parse(stdout)[0].bleu).toBeCloseTo(
    python("import sacrebleu\nresult = sacrebleu.corpus_bleu(data[0], data[1:]).score", texts),
    9,
  );
});

test.each([
  ["猫が湖のそばで魚を食べています。", "", "char"],
  ["猫在湖边吃鱼。", "", "zh"],
  ["猫在湖边吃鱼。", " --language jpn", "char"],
  ["猫在湖边吃鱼。", " --tokenize 13a", "13a"],
  ["Kissa syö kalaa 湖.", "", "13a"],
])("score takes the tokeniser for %s%s that run would", async (line, options, name) => {
  const [{ signatures }] = await json(folderWith({ ref: [line] }), `score --ref ref --hyp ref${options}`);
  expect(signatures.bleu).toContain(`tok:${name}`);
});
