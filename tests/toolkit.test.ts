import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { json, morphgrid, testOutputs, toyProject, until } from "./support/cli.ts";

const FILES = {
  // A translation memory, which answers with its settings where it has no match.
  "train.sh": ['paste train.source train.target > model/pairs; echo "$SEED $RATE $TARGET_LANGUAGE" > model/settings'],
  "translate.sh": [
    "awk -F '\\t' 'NR == FNR { known[$1] = $2; next } { print ($0 in known) ? known[$0] : settings \" ta@@ lo ￭.\" }' settings=\"$(cat model/settings)\" model/pairs -",
  ],
};
const SYSTEM = {
  train: "sh train.sh",
  translate: "sh translate.sh",
  files: Object.keys(FILES),
  environment: { RATE: 0.5 },
};

test("a toolkit gets segmented text and its seed, and its output is joined and scored", async () => {
  const project = toyProject({ system: SYSTEM, grid: { seed: [1, 2] } }, FILES);
  expect((await json(project, "run toy.yaml")).steps.failed).toBe(0);
  expect(
    testOutputs(project, "runToolkit")
      .map((text) => text.split("\n")[0])
      .sort(),
  ).toEqual(["1 0.5 fi talo.", "2 0.5 fi talo."]);
  expect((await json(project, "results toy"))[0].chrf).toBeGreaterThan(5);
  const pairs = readFileSync(join(project, "train.tsv"), "utf8")
    .split("\n")
    .slice(0, 20)
    .map((pair) => pair.split("\t"));
  const input = ["", ...pairs.map(([source]) => source)].join("\n");
  const [empty, ...lines] = (await morphgrid(project, "translate toy/seed2", { input })).stdout.split("\n");
  expect([empty, pairs.filter(([, target], i) => lines[i] === target).length > 12]).toEqual(["", true]);
  expect((await morphgrid(project, "model export toy/seed1 --out out")).stderr).toContain("system is another toolkit");
});

test.each([
  [{ train: "echo starting; echo no such option >&2; exit 3" }, /failed with exit code 3:\s+starting\s+no such option/],
  [{ train: "true" }, /"true" left nothing in the folder model/],
  [{ translate: "head -n 7" }, /"head -n 7" printed 7 lines for \d0 sentences/],
  [{ files: ["train.py"] }, /toy.yaml:\d+: .*train.py/],
])("%j gets a clear message", async (change, message) => {
  const { stderr, exitCode } = await morphgrid(toyProject({ system: { ...SYSTEM, ...change } }, FILES), "run toy.yaml");
  expect([exitCode !== 0, stderr]).toEqual([true, expect.stringMatching(message)]);
});

test("stopping a run stops all that its command has started", async () => {
  const project = toyProject(
    { system: { ...SYSTEM, train: 'sleep 600 & echo $! > "$PID.new"; mv "$PID.new" "$PID"; wait' } },
    FILES,
  );
  const file = join(project, "pid");
  const run = morphgrid(project, "run toy.yaml", { env: { PID: file } });
  await until(() => existsSync(file));
  run.kill("SIGTERM");
  expect((await run).exitCode).not.toBe(0);
  const status = `/proc/${readFileSync(file, "utf8").trim()}/cmdline`;
  await until(() => !existsSync(status) || readFileSync(status, "utf8") === "");
});
