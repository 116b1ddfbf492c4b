import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, TOY, toyPairs, toyProject } from "./support/cli.ts";

const STEMS = ["koira", "kissa", "talo", "järvi", "kala", "tie", "lintu"];
const FILES = {
  "fi.stream": STEMS.flatMap((stem) => ["", "ssa", "sta", "lla", "n"].map((suffix) => `^${stem}${suffix}/${stem}<n>$`)),
  "cut.sh": ["sed 's/o/o /'"],
};
const CELLS = {
  volt: { method: "volt", step: 10, maxMerges: 50 },
  threshold: { method: "bpe", merges: 40, vocabularyThreshold: 400, glossaries: ["dog"] },
  unigram: { method: "unigram", pieces: 40, alpha: 0.5 },
  morfessor: { method: "morfessor", joint: false },
  hybrid: { method: "hybrid", analyses: "fi.stream", merges: 60, dropout: 0.1 },
  affixes: { source: "char", target: { method: "affixes", sweeps: 20 } },
  aligned: { method: "aligned", pieces: 40 },
  command: { method: "command", files: ["cut.sh"], apply: "sh cut.sh" },
};

test("every method is a cell whose model translates new words, and its files are part of its key", async () => {
  const project = toyProject({ grid: { segmentation: CELLS }, training: { ...TOY.training, maxEpochs: 1 } }, FILES);
  const { steps } = await json(project, "run toy.yaml");
  expect(steps).toMatchObject({ ran: steps.total, failed: 0 });
  for (const cell of ["threshold", "command"]) {
    const { stdout } = await morphgrid(project, `translate ${cell}/seed1`, { input: "in dogs, on wood.\n\n" });
    expect(stdout).toMatch(/^[^@\n]+\n\n$/);
  }

  const manifests = stepFolders(project, "segmenter").map((folder) =>
    JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")),
  );
  const stepOf = (method: string) => manifests.find(({ settings }) => settings.learn.method === method);
  expect(stepOf("volt").facts.curve.map(({ size }: { size: number }) => size)).toEqual([10, 20, 30, 40]);
  expect(stepOf("hybrid")).toMatchObject({
    settings: { sides: ["target"], learn: { language: "fi" } },
    facts: { knownTypes: 1 },
  });
  expect(JSON.stringify(manifests)).not.toContain(project);

  for (const file of Object.keys(FILES)) appendFileSync(join(project, file), "\n");
  const { cells } = await json(project, "run toy.yaml --dry-run");
  const redone = cells.filter((cell: { steps: { done: boolean }[] }) => cell.steps.some(({ done }) => !done));
  expect(redone.map(({ cell }: { cell: { segmentation: string } }) => cell.segmentation)).toEqual([
    "hybrid",
    "command",
  ]);
});

test("a hybrid's language says which side it is for", async () => {
  const segmentation = { ...CELLS.hybrid, language: "fin" };
  const project = toyProject(
    { segmentation, corpus: { ...TOY.corpus, reverse: true } },
    { ...FILES, "train.tsv": toyPairs(200) },
  );
  await morphgrid(project, "job write toy.yaml seed1 --out job");
  const { sourceSegmenter } = JSON.parse(readFileSync(join(project, "job/codec.json"), "utf8"));
  expect(sourceSegmenter[0]).toBe("#morphgrid hybrid 1");
});

test.each([
  [{ method: "hybrid" }, /toy.yaml:\d+: segmentation: the hybrid method needs either an analyser.*apertium-tur/],
  [{ method: "hybrid", analyser: "fin.bin" }, /toy.yaml:\d+: there is no file .*fin.bin.*apertium-tur/],
  [{ method: "hybrid", analyses: "fi.stream", dropout: 0.1 }, /toy.yaml:\d+: .*needs merges/],
  [{ method: "hybrid", analyses: "fi.stream", language: "tr" }, /toy.yaml:\d+: .*"tr" is neither of the corpus's/],
  [{ method: "volt", step: 5000 }, /toy.yaml:\d+: .*compares 2 to 500 sizes/],
  [{ method: "unigram", piece: 9 }, /toy.yaml:\d+: segmentation.piece is not a setting. Did you mean "pieces"/],
])("%j is refused before anything runs", async (segmentation, message) => {
  const { exitCode, stderr } = await morphgrid(toyProject({ segmentation }, FILES), "run toy.yaml");
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});
