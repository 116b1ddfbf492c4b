import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ifPresent, seededRandom } from "@morphgrid/common";
import { execa, type Options } from "execa";
import { expect } from "vitest";
import { stringify } from "yaml";
import { folderWith, ROOT } from "./files.ts";

/** Runs the built command line in a folder. */
export function morphgrid(cwd: string, args: string | string[], options: Options = {}) {
  const words = Array.isArray(args) ? args : args.split(" ");
  return execa(process.execPath, [join(ROOT, "bin/morphgrid.js"), ...words], {
    cwd,
    reject: false,
    stripFinalNewline: false,
    ...(options as object),
  });
}

// biome-ignore lint/suspicious/noExplicitAny: each test knows the shape that it asked for
export async function json(cwd: string, args: string, options?: Options): Promise<any> {
  const { stdout, stderr } = await morphgrid(cwd, `${args} --format json`, options);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

const WORDS = { dog: "koira", cat: "kissa", house: "talo", lake: "järvi", fish: "kala", road: "tie", bird: "lintu" };
const CASES = { the: "", in: "ssa", from: "sta", on: "lla", of: "n" };

/** Distinct pairs of a toy language in which prepositions become suffixes. */
export function toyPairs(count: number): string[] {
  const random = seededRandom(1);
  const pick = (table: object) => Object.entries(table)[Math.floor(random() * Object.keys(table).length)];
  const pairs = new Set<string>();
  while (pairs.size < count) {
    const phrases = Array.from({ length: 2 + Math.floor(random() * 2) }, () => [pick(CASES), pick(WORDS)]);
    const source = phrases.map(([marker, noun]) => `${marker[0]} ${noun[0]}`).join(", ");
    pairs.add(`${source}.\t${phrases.map(([marker, noun]) => noun[1] + marker[1]).join(", ")}.`);
  }
  return [...pairs];
}

export const TOY = {
  corpus: { source: "en", target: "fi", train: "train.tsv", dev: { holdOut: 30 }, test: { holdOut: 60 } },
  segmentation: { method: "bpe", merges: 30 },
  model: { encoderLayers: 1, decoderLayers: 1, width: 32, feedForward: 64, heads: 2, dropout: 0.1, wordDropout: 0 },
  training: { maxEpochs: 2, batchWords: 200, learningRate: 0.02, weightDecay: 0 },
  decoding: { beam: 2 },
};

/** A plan of many waves: trials in rounds, a choice on dev, and seeds that are added twice. */
export const WAVES = {
  corpus: { ...TOY.corpus, size: 150 },
  segmentation: { ...TOY.segmentation, dropout: 0.1 },
  training: { ...TOY.training, maxEpochs: 24, batchWords: 200, warmup: 10 },
  scoring: { margin: 9 },
  grid: { cell: { plain: {}, tuned: { tune: { "training.learningRate": [0.0001, 0.019, 0.02] } } } },
  seeds: { min: 2, max: 4 },
};

/** A folder with `toy.yaml` and its corpus. */
export function toyProject(changes: object = {}, files: Parameters<typeof folderWith>[0] = {}): string {
  return folderWith({ "train.tsv": toyPairs(600), "toy.yaml": stringify({ ...TOY, ...changes }), ...files });
}

export function stepFolders(project: string, kind: string, place = "steps"): string[] {
  const folder = join(project, ".morphgrid", place);
  return readdirSync(folder)
    .filter((key) => key.startsWith(kind))
    .map((key) => join(folder, key));
}

/** What the steps of a kind wrote for the set `test`. */
export function testOutputs(project: string, kind: string): string[] {
  const texts = stepFolders(project, kind).flatMap(
    (folder) => ifPresent(() => readFileSync(join(folder, "test.txt"), "utf8")) ?? [],
  );
  expect(texts.length).toBeGreaterThan(0);
  return texts;
}

/** The checksums of every model and translation, by step. */
export function products(project: string): Record<string, string> {
  const manifests = stepFolders(project, "tra").map((folder) =>
    JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")),
  );
  return Object.fromEntries(
    manifests.map(({ key, files, facts }) => [key, files["test.txt"] ?? files["dev.txt"] ?? `${facts.devLoss}`]),
  );
}

/** Waits for a condition. One that throws is not met yet. */
export async function until(condition: () => unknown): Promise<void> {
  const deadline = Date.now() + 200_000;
  while (
    !(await Promise.resolve()
      .then(condition)
      .catch(() => false))
  ) {
    if (Date.now() > deadline) throw new Error(`still waiting for ${condition}`);
    await setTimeout(50);
  }
}

export function hasCheckpoint(project: string): boolean {
  const files = readdirSync(join(project, ".morphgrid/work"), { recursive: true });
  return files.some((file) => /checkpoints.\d+\.safetensors$/.test(String(file)));
}

export function allLogs(project: string): string {
  return stepFolders(project, "train")
    .map((folder) => readFileSync(join(folder, "log.txt"), "utf8"))
    .join("");
}
