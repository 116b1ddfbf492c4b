import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { json, morphgrid, TOY, testOutputs, toyPairs, toyProject } from "./support/cli.ts";
import { toyTreebank } from "./support/treebank.ts";

const FILES = { "fi.conllu": toyTreebank(toyPairs(600).map((pair) => pair.split("\t")[1])) };
const annotation = { fi: { conllu: "fi.conllu" } };

test("every kind of translator is a cell, scored on what it writes", async () => {
  const model = {
    characters: { kind: "characters" },
    hierarchical: { kind: "hierarchical" },
    latent: { kind: "latent", features: 3, lemmaWidth: 8 },
    lemmas: { kind: "lemmas" },
    "wake-sleep": { kind: "wake-sleep", labelled: 0.7 },
    vae: { kind: "vae", labelled: 0.7 },
  };
  const published = [{ source: "a paper", cell: { model: "lemmas" }, "lemma-bleu": 16.27 }];
  const training = { ...TOY.training, maxEpochs: 4 };
  const project = toyProject({ annotation, training, grid: { model }, published }, FILES);
  const { steps, report } = await json(project, "run toy.yaml");
  expect(steps).toMatchObject({ ran: steps.total, failed: 0 });

  const results: Record<string, number | null>[] = await json(project, "results toy");
  expect(results.map((row) => [row["chrf++"] !== null, row["lemma-chrf++"] !== null].map(Number).join(""))).toEqual(
    "10 10 10 01 11 11".split(" "),
  );
  for (const row of results) {
    expect(row["chrf++"] ?? row["lemma-chrf++"]).toBeGreaterThan(15);
    expect(row).toMatchObject({ parameters: expect.any(Number), bestEpoch: expect.any(Number) });
  }
  const onLemmas = await json(project, "compare toy --metric lemma-chrf++ --against lemmas");
  expect(onLemmas.map(({ delta }: { delta: unknown }) => typeof delta)).toEqual(["number", "number", "number"]);
  for (const text of testOutputs(project, "translate")) expect(text).toMatch(/^(?:[a-zä,. ]+\n){60}$/);
  const page = readFileSync(report, "utf8");
  for (const text of ["Switching features: latent", "16.27", "rebuilt exactly"]) expect(page).toContain(text);
  expect(page).not.toContain("What is missing");

  const input = `in 犬, of cat.\n\n${"x".repeat(60)}\n`;
  for (const kind of ["hierarchical", "vae"]) {
    const { stdout, stderr } = await morphgrid(project, `translate ${kind}/seed1`, { input });
    expect(stdout, stderr).toMatch(/^[^@\n]+\n\n[^@\n]+\n$/);
  }
  const switched = await morphgrid(project, "translate latent/seed1 --features", { input: "in dog, of cat.\n" });
  expect(switched.stdout, switched.stderr).toMatch(/^(?:[^\t\n]+(?:\t[^\t\n]+){3}\n)+$/);
  expect((await morphgrid(project, "translate vae/seed1 --features")).stderr).toContain("has no features to switch");
  expect((await morphgrid(project, "inflect vae/seed1 talo N")).stderr).toContain('Use "morphgrid translate"');
});

const kind = (name: string, more = {}) => ({ model: { ...TOY.model, kind: name, ...more } });

test.each([
  [kind("hierarchic"), "model.kind must be one of subwords, characters, hierarchical"],
  [kind("hierarchical", { features: 3 }), "model.features is not a setting"],
  [kind("lemmas"), 'model.kind needs tags for "fi"'],
  [{ ...kind("latent"), tagging: { target: "dummy" } }, "takes no target tags"],
  [{ ...kind("characters"), segmentation: { source: "bpe", target: "bpe" } }, "segmentation.target must be char"],
  [{ published: [{ source: "x", cell: {}, blue: 3 }] }, 'Did you mean "bleu"?'],
])("%j is refused when the file is read", async (changes, message) => {
  const { exitCode, stderr } = await morphgrid(toyProject(changes, FILES), "run toy.yaml");
  expect(stderr).toContain(message);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/toy\.yaml:\d+/)]);
});
