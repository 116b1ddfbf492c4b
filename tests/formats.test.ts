// What users have stored must go on opening. These fixtures are never made again: a new format gets a new folder.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readLines } from "@morphgrid/common";
import { loadAligner } from "@morphgrid/corpora";
import { loadSegmenter } from "@morphgrid/segmentation";
import { describe, expect, test } from "vitest";
import { json, morphgrid } from "./support/cli.ts";
import { folderWith, ROOT } from "./support/files.ts";

const FIXTURES = join(ROOT, "tests/fixtures");

describe.each(readdirSync(FIXTURES))("%s", (format) => {
  const folder = folderWith();
  cpSync(join(FIXTURES, format), folder, { recursive: true });
  const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));

  test("the store and the export give their results, also once imported", async () => {
    await morphgrid(folder, "import export --store imported");
    for (const source of ["toy --store store", "export", "toy --store imported"])
      expect(await json(folder, `results ${source}`)).toMatchObject(expected.results);
    expect((await morphgrid(folder, "report export")).exitCode).toBe(0);
  });

  test.each<{ command: string; input: string; output: string }>(expected.uses)(
    "$command",
    async ({ command, input, output }) => {
      const { stdout, stderr } = await morphgrid(folder, `${command} --store store`, { input });
      expect(stdout, stderr).toBe(output);
    },
  );

  // A later folder has only what changed its format.
  test.runIf(expected.pieces)("segmenters cut, and the aligner links, as they did", async () => {
    for (const [name, pieces] of Object.entries(expected.pieces))
      expect(loadSegmenter(await readLines(join(folder, "segmenters", name))).split("järvissa")).toEqual(pieces);
    const { model } = await loadAligner(join(folder, "aligner.jsonl"));
    expect(
      model.align([
        ["cat", "dog"],
        ["koira", "kissa"],
      ]),
    ).toEqual([
      [0, 1],
      [1, 0],
    ]);
  });
});
