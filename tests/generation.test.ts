import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, TOY, testOutputs, toyProject } from "./support/cli.ts";

const CASES = { "": "nom", ssa: "ine", sta: "ela", lla: "ade", n: "gen" };
const FILES = {
  "fi.stream": "koira kissa talo järvi kala tie lintu"
    .split(" ")
    .flatMap((stem) => Object.entries(CASES).map(([ending, tag]) => `^${stem}${ending}/${stem}<n><sg><${tag}>$`)),
  "new.en": ["In lake, from dog [a|b].", "", "in <cat>"],
};
const annotation = { fi: { analyses: "fi.stream" } };

test("stems and segments are cells with the same batches, and generators share translators", async () => {
  const generation = {
    none: "none",
    loglinear: {},
    crf: { model: "crf" },
    segments: { target: "segments", segmenter: "morfessor", model: "crf" },
  };
  const training = { ...TOY.training, maxEpochs: 6 };
  const project = toyProject({ annotation, training, grid: { generation } }, FILES);
  const { steps, report } = await json(project, "run toy.yaml");
  expect(steps).toMatchObject({ ran: steps.total, failed: 0 });
  const updates = stepFolders(project, "train").map(
    (step) => JSON.parse(readFileSync(join(step, "result.json"), "utf8")).updates,
  );
  expect(updates).toEqual(Array(3).fill(updates[0]));
  for (const text of testOutputs(project, "generate")) expect(text).toMatch(/^(?:[a-zä,. ]+\n){60}$/);
  const [, loglinear, crf] = await json(project, "results toy");
  expect(loglinear["chrf++"]).toBeGreaterThan(crf["chrf++"]);
  expect(readFileSync(report, "utf8")).toContain("Generation alone");
  const { stdout, stderr } = await morphgrid(project, "translate loglinear/seed1", { input: "in lake, from dog.\n\n" });
  expect(stdout, stderr).toMatch(/ssa.*sta.*\n\n$/);
});

test("generators are scored, listed and used without any translator", async () => {
  const project = toyProject({ annotation, grid: { "generation.model": ["frequent", "loglinear", "crf"] } }, FILES);
  const [frequent, loglinear] = await json(project, "generate evaluate toy.yaml");
  expect(frequent.accuracy).toBe(frequent.frequent);
  expect([loglinear.accuracy > 95, loglinear.oracle, stepFolders(project, "train")]).toEqual([true, 100, []]);
  const listing: { affix: string; features: { feature: string }[] }[] = await json(
    project,
    "generate features toy.yaml loglinear",
  );
  expect(listing.find(({ affix }) => affix === "ela")?.features[0].feature).toContain("from");

  const apply = (input: string) => morphgrid(project, "generate apply toy.yaml loglinear --source new.en", { input });
  expect(await apply("Järvi, koira [a|b].\n\nauto\n")).toMatchObject({
    stdout: "Järvissa, koirasta [a|b].\n\nauto\n",
    stderr: expect.stringContaining("3 unknown"),
  });
  expect((await apply("talo\n")).stderr).toContain("new.en has 3 lines, but the stems have 1");

  const read = (name: string) =>
    gunzipSync(readFileSync(join(project, name)))
      .toString()
      .split("\n")
      .slice(0, -1);
  for (const decoder of ["moses", "cdec"])
    await morphgrid(
      project,
      `generate phrases toy.yaml loglinear --source new.en --decoder ${decoder} --out ${decoder}`,
    );
  expect(readFileSync(join(project, "moses/input.txt"), "utf8")).toBe(
    "in lake , from dog &#91; a &#124; b &#93; .\n\nin &lt; cat &gt;\n",
  );
  expect(readFileSync(join(project, "cdec/input.txt"), "utf8")).toMatch(
    /^<seg id="0" grammar="\/.*\/grammar\.0\.gz"> in lake/,
  );
  for (const row of read("moses/grammar.0.gz"))
    expect(row).toMatch(/^[^|]+ \|{3} [^|]+ \|{3} ([\d.e-]+ ){5}\|{3}( \d-\d)+$/);
  for (const row of read("cdec/grammar.0.gz"))
    expect(row).toMatch(/^\[X\]( \|{3} [^|]+){2} \|{3} (\w+=-?\d+(\.\d+)? )+\|{3}( \d-\d)+$/);
  const ofLake = read("cdec/grammar.0.gz").filter((row) => row.startsWith("[X] ||| in lake ||| "));
  expect(ofLake.filter((row) => row.includes("Synthetic=1"))[0]).toMatch(/\| järvissa \|.* Inflected_n=1/);
  expect(ofLake.length).toBeGreaterThan(1);
  expect(read("moses/grammar.1.gz")).toEqual([]);

  writeFileSync(join(project, "words.arpa"), (await morphgrid(project, "generate arpa toy.yaml crf")).stdout);
  const own = "generate evaluate toy.yaml --set generation.model=crf";
  const supplied = await json(project, `${own} --set generation.languageModel=words.arpa`);
  expect(supplied).toEqual(await json(project, own));
  expect((await morphgrid(project, "generate features toy.yaml crf")).stderr).toContain(
    "generation.model is loglinear",
  );
});

test.each([
  [{ generation: {} }, 'generation needs tags for "fi"'],
  [{ annotation, generation: { target: "segments", model: "loglinear" } }, "cannot be loglinear for segments"],
  [{ annotation, generation: {}, tagging: { target: "pos" } }, "cannot go with target tags"],
  [{ annotation, generation: { languageModel: "new.en" } }, "is only for the model crf"],
  [{ annotation: { en: { voikko: true } }, tagging: { source: "pos" } }, "is only for Finnish"],
])("%j is refused when the file is read", async (changes, message) => {
  const { exitCode, stderr } = await morphgrid(toyProject(changes, FILES), "run toy.yaml");
  expect(stderr).toContain(message);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/toy\.yaml:\d+/)]);
});
