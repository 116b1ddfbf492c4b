import { readFileSync } from "node:fs";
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
    await morphgrid(cwd, "segment learn bpe --input text --output ours --merges 1500");
    await execa(peer("subword-nmt"), "learn-bpe -s 1500 -i text -o theirs".split(" "), { cwd });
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
