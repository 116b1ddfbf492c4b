import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, type TestContext, test } from "vitest";
import { basqueAnalyser, fileWith, folderWith, need } from "../../../../tests/support/files.ts";
import { Analyser } from "./analyser.ts";

async function hfstAnalyser(context: TestContext): Promise<string> {
  need(context, existsSync("/usr/bin/hfst-proc"), "hfst");
  const cwd = folderWith({
    pairs: ["etxean:etxe<n><ine>", "hala:hala<adv>", "kg:kg<n>"],
    tags: ["<n>", "<ine>", "<adv>"],
  });
  await execa({ cwd, shell: true })`hfst-strings2fst -j -m tags pairs | hfst-fst2fst -O -o eu.hfst`;
  return join(cwd, "eu.hfst");
}

test.for([
  ["lt-proc", basqueAnalyser],
  ["hfst-proc", hfstAnalyser],
] as const)("%s gets reserved characters escaped, and no text is lost", async ([, find], context) => {
  const analyser = await Analyser.read(await find(context));
  const texts = ["3/4 kg [taze] ^ $5 <yeni>", "", String.raw`a\/b {c} @d`, "hala", "ere", "etxean", "zzyzx"];
  const answers = await analyser.analyse(texts);
  expect(
    answers.map((tokens) => tokens.map((token) => (typeof token === "string" ? token : token.surface)).join("")),
  ).toEqual(texts);
  expect(answers.slice(-2)).toEqual([
    [{ surface: "etxean", readings: [expect.stringMatching(/^etxe<n>/)] }],
    [{ surface: "zzyzx", readings: [] }],
  ]);
  const afterEndMarks = await analyser.analyse(["\uFFFF", "a\uFFFFb\0", "etxean", "zzyzx"]);
  expect(afterEndMarks.slice(-2)).toEqual(answers.slice(-2));
});

test("a missing or wrong file says how to get an analyser", async () => {
  await expect(Analyser.read("none.bin")).rejects.toThrow(/none.bin: no such file.*apertium-tur/);
  await expect(Analyser.read(fileWith("<dictionary>"))).rejects.toThrow(/not a transducer.*apertium-tur/);
});
