import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@morphgrid/common";
import { beforeAll, expect, test } from "vitest";
import { json, morphgrid } from "./support/cli.ts";
import { folderWith } from "./support/files.ts";
import { row, toyTreebank } from "./support/treebank.ts";

const random = seededRandom(1);
const pick = (options: string | string[]) => options[Math.floor(random() * options.length)];
const noun = () =>
  [...pick(["cvcv", "cv"])].map((kind) => pick(kind === "c" ? "hjkmprv" : "eiouy")).join("") +
  pick(["", "ssa", "sta", "lla", "n"]);
const finnish = Array.from({ length: 400 }, () => `${noun()} ${noun()}, ${pick(["talo", "talossa", "tiessa"])}.`);
const folder = folderWith({
  "train.conllu": toyTreebank(finnish.slice(0, 340)),
  "dev.conllu": toyTreebank(finnish.slice(340, 360)),
  "test.conllu": toyTreebank(finnish.slice(360)),
  "words.vec": ["2 3", "talo 1 0 0", "kalasta 0 1 1"],
  "bare.conllu": [row("1 talo")],
});
const TRAIN = "tag train --train train.conllu --dev dev.conllu --width 32 --character-width 16 --epochs 25 --threads 1";

beforeAll(async () => {
  const { exitCode, stderr } = await morphgrid(folder, `${TRAIN} --vectors words.vec --output fi.tagger`);
  expect(exitCode, stderr).toBe(0);
}, 120_000);

test("a tagger is one file, and it learns forms that it has not seen", async () => {
  expect(readdirSync(folder).filter((name) => name.startsWith("fi."))).toEqual(["fi.tagger"]);
  const scores = await json(folder, "tag evaluate --model fi.tagger --test test.conllu");
  const seen = new Set(finnish.slice(0, 340).join(" ").match(/\w+/g));
  const unseen =
    finnish
      .slice(360)
      .join(" ")
      .match(/\w+/g)
      ?.filter((word) => !seen.has(word)).length ?? 0;
  expect(unseen).toBeGreaterThan(30);
  for (const accuracy of [scores.lemmaAccuracy, scores.tagSetAccuracy])
    expect((1 - accuracy) * scores.tokens).toBeLessThan(unseen / 10);
  expect(scores.tokensPerSecond).toBeGreaterThan(0);
});

test("raw text comes out line for line, whatever its characters and lengths", async () => {
  const input = ["tiessa, talo.", "", `😀 ${"x".repeat(5000)}`, "tie ".repeat(900)].join("\n");
  const { stdout } = await morphgrid(folder, "tag apply --model fi.tagger --unimorph", { input });
  const sentences = stdout.split("\n\n").map((block) => block.split("\n").slice(2));
  expect(sentences.map((rows) => rows.length)).toEqual([4, 0, 2, 900, 0]);
  expect(sentences[0][0]).toBe(row("1 tiessa tie _ IN+ESS;N;SG", "SpaceAfter=No"));
});

test("CoNLL-U keeps all but its lemmas and tags", async () => {
  const rest = [row("2.1 x y Z"), ""];
  const input = ["# note", row("1-2 talossa."), row("1 talossa _ X _ 0"), row("2 . _ _ _ 1", "A=b"), ...rest];
  const { stdout } = await morphgrid(folder, "tag apply --model fi.tagger", { input: input.join("\r\n") });
  const tagged = [row("1 talossa talo NOUN Case=Ine|Number=Sing 0"), row("2 . . PUNCT _ 1", "A=b")];
  expect(stdout).toBe([...input.slice(0, 2), ...tagged, ...rest, ""].join("\n"));
});

test("a treebank in UniMorph is compared in UniMorph, and is not mixed with UD in training", async () => {
  writeFileSync(join(folder, "um.conllu"), (await morphgrid(folder, "tag convert --input test.conllu")).stdout);
  expect((await json(folder, "tag evaluate --model fi.tagger --test um.conllu")).tagSetAccuracy).toBeGreaterThan(0.9);
  const { stderr } = await morphgrid(folder, "tag train --train train.conllu --dev um.conllu --output x");
  expect(stderr).toContain("um.conllu has UniMorph tags, and train.conllu has not");
});

test.each([
  ["tag train --train bare.conllu --dev dev.conllu --output x", "bare.conllu:1: no word has a tag"],
  ["tag train --train words.vec --dev dev.conllu --output x", "words.vec:1: not a CoNLL-U row"],
  ["tag train --train gone --dev dev.conllu --output x", "gone: no such file"],
  ["tag train --train train.conllu --dev dev.conllu --output dev.conllu", "dev.conllu is an input too"],
  ["tag train --train train.conllu --dev dev.conllu --output x --dropout 2", "dropout must be below 1"],
  ["tag evaluate --model dev.conllu --test dev.conllu", "dev.conllu is not a tagger"],
  ["tag evaluate --model gone --test dev.conllu", "gone: no such file"],
])("%s is refused", async (command, message) => {
  expect(await morphgrid(folder, command)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(folder).filter((name) => name.startsWith("x"))).toEqual([]);
});

test("a tagger that was cut short is named as damaged", async () => {
  writeFileSync(join(folder, "cut.tagger"), readFileSync(join(folder, "fi.tagger")).subarray(0, -100));
  expect((await morphgrid(folder, "tag evaluate --model cut.tagger --test dev.conllu")).stderr).toContain(
    "cut.tagger is damaged",
  );
});
