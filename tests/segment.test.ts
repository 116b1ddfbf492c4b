import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, readLines } from "@morphgrid/common";
import { execa } from "execa";
import { expect, test } from "vitest";
import { json, morphgrid } from "./support/cli.ts";
import { folderWith, sharedData } from "./support/files.ts";
import { peer } from "./support/python.ts";

test.for(["fin", "tur", "kaz", "tam"])(
  "learns and applies BPE byte for byte as subword-nmt, on %s",
  async (language, context) => {
    const seen = await readLines(sharedData(context, `flores200/dev/${language}.dev.gz`));
    const unseen = await readLines(sharedData(context, `ntrex128/newstest2019-ref.${language}.txt.gz`));
    const input = joinLines(unseen.filter((line) => !/@@| {2}/.test(line)));
    const cwd = folderWith({ text: seen });
    await morphgrid(cwd, "segment learn bpe --input text --output ours --merges 1000");
    await execa(peer("subword-nmt"), "learn-bpe -s 1000 -i text -o theirs".split(" "), { cwd });
    expect(readFileSync(join(cwd, "ours"), "utf8")).toBe(readFileSync(join(cwd, "theirs"), "utf8"));

    const { stdout } = await morphgrid(cwd, "segment apply --model ours", { input });
    const theirs = await execa(peer("subword-nmt"), ["apply-bpe", "-c", "theirs"], {
      cwd,
      input,
      stripFinalNewline: false,
    });
    expect(stdout).toBe(theirs.stdout);
    expect((await morphgrid(cwd, "segment join", { input: stdout })).stdout).toBe(input);
  },
);

test("the filters keep every line, and dropout follows its seed", async () => {
  const input = "talo talot, talossa\n\n järvi  yaz@@ bana\n".repeat(20);
  const cwd = folderWith({ text: input });
  expect((await morphgrid(cwd, "segment learn bpe --input text --output model --tokenize")).stderr).toMatch(
    /only \d+ of 2,000/,
  );
  const apply = async (seed: number) =>
    (await morphgrid(cwd, `segment apply --model model --tokenize --dropout 0.2 --seed ${seed}`, { input })).stdout;
  const [first, again, other] = await Promise.all([7, 7, 8].map(apply));
  expect([first === again, first === other]).toEqual([true, false]);
  expect((await morphgrid(cwd, "segment join --tokenize", { input: first })).stdout).toBe(input);
});

test("joined output scores against the untouched reference", async () => {
  const cwd = folderWith({ ref: ["kedilerimiz dün gece eve döndü"] });
  const { stdout } = await morphgrid(cwd, "segment join", { input: "kedi@@ ler@@ imiz dün gece eve geldi\n" });
  const [ours, perfect] = await json(cwd, "score --ref ref --hyp - ref", { input: stdout });
  expect(ours).toMatchObject({ system: "-", bleu: expect.closeTo(66.87, 2), p: { bleu: null } });
  expect(perfect).toMatchObject({ bleu: 100, chrf: 100, "chrf++": 100 });
});

test("a vocabulary file and glossaries give subword-nmt's output on real text", async (context) => {
  const lines = await readLines(sharedData(context, "flores200/dev/tur.dev.gz"));
  const cwd = folderWith({ text: lines.filter((line) => !/ {2}|[^\S ]/.test(line)) });
  await morphgrid(cwd, "segment learn bpe --input text --output codes");
  const pieces = (await morphgrid(cwd, "segment apply --model codes --input text")).stdout;
  const vocabulary = (await morphgrid(cwd, "segment vocabulary", { input: pieces })).stdout;
  const theirs = (args: string, input = "") =>
    execa(peer("subword-nmt"), args.split(" "), { cwd, input, stripFinalNewline: false });
  expect(vocabulary.split("\n").sort()).toEqual((await theirs("get-vocab", pieces)).stdout.split("\n").sort());
  writeFileSync(join(cwd, "vocabulary"), vocabulary);
  const options = String.raw`--input text --vocabulary vocabulary --vocabulary-threshold 20 --glossaries ABD \d+ ler`;
  expect((await morphgrid(cwd, `segment apply --model codes ${options}`)).stdout).toBe(
    (await theirs(`apply-bpe -c codes ${options}`)).stdout,
  );
});

test("segment compare counts pieces, scores cuts and shows words", async () => {
  const cwd = folderWith({
    text: ["ab ab ab", "ab ab c"],
    list: ["# counts", "  5 ab", "c"],
    gold: ["ab\ta @@b", "abc\tab @@c"],
  });
  await morphgrid(cwd, "segment learn char --input text --output char");
  await morphgrid(cwd, "segment learn bpe --input list --counts --output bpe");
  expect(await json(cwd, "segment compare --model char bpe --input text --gold gold --words cab")).toEqual([
    {
      model: "char",
      vocabulary: 3,
      piecesPerWord: 11 / 6,
      rareShare: 1 / 3,
      entropy: expect.closeTo(1.3486, 4),
      precision: 2 / 3,
      recall: 1,
      f1: 0.8,
      words: [{ word: "cab", pieces: ["c", "a", "b"] }],
    },
    expect.objectContaining({
      vocabulary: 2,
      piecesPerWord: 1,
      recall: 0.5,
      words: [{ word: "cab", pieces: ["c", "ab"] }],
    }),
  ]);
});

test("a model's shell command runs only when it is trusted", async () => {
  const cwd = folderWith({ text: ["evler"] });
  await morphgrid(cwd, [..."segment learn command --input text --output model --apply".split(" "), "sed 's/ler/ &/'"]);
  for (const command of ["apply", "compare"]) {
    const refused = await morphgrid(cwd, `segment ${command} --model model --input text`);
    expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringMatching(/sed 's\/ler.*Add --trust/)]);
  }
  expect((await morphgrid(cwd, "segment apply --model model --input text --trust")).stdout).toBe("ev@@ ler\n");
});

test.each([
  ["learn command --input - --apply cat --output model", "standard input: this method reads its input twice"],
  ["learn morfessor --counts --input list --output model", 'list:1: expected a line such as "12 evler"'],
  ["learn bpe --input list --output .", "--output needs a file's name"],
])("segment %s is refused", async (args, message) => {
  const { exitCode, stderr } = await morphgrid(folderWith({ list: ["evler\t120"] }), `segment ${args}`, { input: "" });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("the longest line that apply takes can be joined again", async () => {
  const [cwd, input] = [folderWith({ text: ["a"] }), `${"a.".repeat(500_000)}\n`];
  await morphgrid(cwd, "segment learn char --input text --output model");
  const { stdout } = await morphgrid(cwd, "segment apply --model model --tokenize", { input });
  expect((await morphgrid(cwd, "segment join --tokenize", { input: stdout })).stdout === input).toBe(true);
});
