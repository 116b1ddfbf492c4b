// Machines that are not like this one: other Pythons, a driver that is too old, and GPUs whose worker is scripted.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findPython, isCapturable, TRANSLATORS, WORD_MODELS, Workers, workerPath } from "@morphgrid/trainer";
import { execa } from "execa";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, toyProject, until } from "./support/cli.ts";
import { folderWith, need, ROOT } from "./support/files.ts";
import { peer, python } from "./support/python.ts";

function withPrograms(programs: Record<string, string[]>): string {
  const folder = folderWith(programs);
  for (const name of Object.keys(programs)) chmodSync(join(folder, name), 0o755);
  return folder;
}

test("a newer Python beside an old python3 is used, and pip keeps no cache", async () => {
  const folder = withPrograms({
    python3: ["#!/bin/sh", "exit 1"],
    "python3.12": [
      "#!/bin/sh",
      'echo "$@" >> "$LOG"',
      'if [ "$2" = venv ]; then /bin/mkdir -p "$3/bin" && /bin/cp "$0" "$3/bin/python"; fi',
      `echo '{"version": "3.12.1", "torch": "2.11.0", "gpus": []}'`,
    ],
  });
  const env = { PATH: folder, LOG: join(folder, "log"), MORPHGRID_CACHE: join(folder, "cache"), MORPHGRID_PYTHON: "" };
  expect(await json(folder, "doctor --install", { env })).toContainEqual(
    expect.objectContaining({ part: "pytorch", detail: "2.11.0 on Python 3.12.1" }),
  );
  expect(readFileSync(env.LOG, "utf8")).toMatch(/pip install .*--no-cache-dir/);
});

test("a store that cannot be opened fails before anything is trained", async () => {
  const project = toyProject({}, { ".morphgrid/store.json": '{"format": 1}', ".morphgrid/morphgrid.sqlite/a": "" });
  const { exitCode, stderr } = await morphgrid(project, "run toy.yaml");
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("morphgrid.sqlite")]);
  expect(existsSync(join(project, ".morphgrid/steps"))).toBe(false);
});

test("a driver for CUDA 12 stops a run with its remedy, and --device cpu goes on", async (context) => {
  const driver = folderWith({
    "driver.c": [
      "int cuInit(unsigned flags) { return 0; }",
      "int cuDriverGetVersion(int *version) { *version = 12020; return 0; }",
    ],
  });
  const built = await execa("cc", ["-shared", "-fPIC", "-o", "libcuda.so.1", "driver.c"], {
    cwd: driver,
    reject: false,
  });
  need(context, !built.failed && process.platform === "linux", "Linux and a C compiler");
  const [project, env] = [toyProject(), { LD_LIBRARY_PATH: driver }];
  const { exitCode, stderr } = await morphgrid(project, "run toy.yaml", { env });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/cannot use it: .*driver .* too old.*\n.*\n.* -m pip install .*whl\/cu126\n.*--device cpu/);
  expect(stderr).toContain(findPython());
  expect(stepFolders(project, "train")).toEqual([]);
  expect((await json(project, "run toy.yaml --device cpu", { env })).steps.failed).toBe(0);
  const check = await execa(peer("python"), [join(ROOT, "tools/gpu-check")], { env, reject: false });
  expect([check.exitCode, check.stderr]).toEqual([2, expect.stringContaining("whl/cu126")]);
});

/** Answers as the worker does. A job ends with the process's id and flags once a file `go` is beside its folder. */
const SCRIPTED_WORKER = `#!${process.execPath}
const { existsSync } = require("node:fs");
const flags = process.argv.slice(2).join(" ");
const send = (event) => console.log(JSON.stringify(event).replace('{"job":', '{"job": '));
if (flags.startsWith("-c")) send({ version: "3.12.1", torch: "2.11.0", gpus: ["Card"] });
else if (flags.includes("gpu.paths")) send({ path: __filename.split("/").at(-1), summary: "Card trains. " + flags });
else require("node:readline").createInterface({ input: process.stdin }).on("close", process.exit).on("line", (line) => {
  const job = JSON.parse(line).start;
  send({ job, event: "started" });
  const timer = setInterval(() => {
    if (!existsSync(job + "/../go")) return;
    clearInterval(timer);
    if (job.endsWith("faulty") && flags.includes("graphs")) send({ job, event: "captureFailed", message: "the cause" });
    else send({ job, event: "finished", result: { pid: process.pid, flags } });
  }, job.endsWith("faulty") ? 10 : 500);
});`;

const scriptedPython = (path: string) => join(withPrograms({ [path]: [SCRIPTED_WORKER] }), path);

/** Runs jobs on one GPU, all at the same time. */
async function runTogether(path: string, jobs: Record<string, object>) {
  const folder = folderWith(
    Object.fromEntries(Object.entries(jobs).map(([name, job]) => [`${name}/job.json`, JSON.stringify(job)])),
  );
  const workers = new Workers({ python: scriptedPython(path), threads: 1, checkpointSeconds: 60, hangSeconds: 900 });
  const [said, started] = [[] as string[], [] as string[]];
  const running = Object.keys(jobs).map((name) =>
    workers.at({ gpu: 0 })<{ pid: number; flags: string }>(join(folder, name), {
      onEvent(event) {
        if (event.event === "warning") said.push(event.message);
        if (event.event === "started" && started.push(name) === running.length) writeFileSync(join(folder, "go"), "");
      },
    }),
  );
  return { results: await Promise.all(running), said, started };
}

const FLAT = { task: "train", model: {} };

test("only runs of CUDA graphs share a process, and no process stays on an idle card", async () => {
  const { results, said } = await runTogether("graphs-bf16", {
    first: FLAT,
    second: FLAT,
    recurrent: { task: "train", model: { architecture: "recurrent" } },
    latent: { ...FLAT, variant: { kind: "latent" } },
    search: { task: "translate" },
  });
  const pids = results.map(({ pid }) => pid);
  expect(pids.map((pid) => pids.indexOf(pid))).toEqual([0, 0, 2, 3, 4]);
  expect(said).toEqual([expect.stringContaining("Card trains.")]);
  await until(() => pids.every((pid) => !existsSync(`/proc/${pid}`)));

  const eager = (await runTogether("eager-bf16", { first: FLAT, second: FLAT })).results;
  expect([eager[0].pid === eager[1].pid, eager[0].flags]).toEqual([false, expect.stringContaining("path=eager-bf16")]);
});

test("after a failed capture its run goes on without graphs and says so, and its sibling starts again with them", async () => {
  const { results, said, started } = await runTogether("graphs-bf16", { faulty: FLAT, sibling: FLAT });
  expect(results.map(({ flags }) => /path=(\S+)/.exec(flags)?.[1])).toEqual(["eager-bf16", "graphs-bf16"]);
  expect(started.toSorted()).toEqual(["faulty", "faulty", "sibling", "sibling"]);
  expect(said[1]).toMatch(/could not be captured \(the cause\); going on without graphs/);
});

test("doctor --gpu checks each card afresh", async () => {
  const env = { MORPHGRID_PYTHON: scriptedPython("graphs-bf16") };
  expect(await json(folderWith(), "doctor --gpu", { env })).toContainEqual({
    part: "gpu 0",
    status: "ok",
    detail: expect.stringMatching(/^Card trains\..*--afresh/),
  });
});

test("the driver and the worker agree on which models run as CUDA graphs", () => {
  const jobs = Object.entries({ train: TRANSLATORS, trainInflector: WORD_MODELS }).flatMap(([task, kinds]) =>
    Object.entries(kinds).flatMap(([kind, { settings }]) =>
      ["transformer", "recurrent"].map((architecture) => ({
        task,
        model: { architecture },
        variant: settings && { kind },
      })),
    ),
  );
  const code = `
sys.path.insert(0, data["worker"])
from morphgrid_worker.job import ModelSettings
from morphgrid_worker.reinflection.task import KINDS, Inventory
from morphgrid_worker.translation.task import NO_TAGS, Vocabulary, kind_of
sizes = dict(lemmaWidth=4, features=2, discreteness=1, labelled=1, distribution="hardkuma")
def model(job):
    settings, variant = ModelSettings(1, 1, 8, 8, 2, 0, **job["model"]), job.get("variant") and job["variant"] | sizes
    if job["task"] == "train": return kind_of(variant)(settings, Vocabulary(9, 9), NO_TAGS, variant)
    return KINDS[variant["kind"]](settings, Inventory(9, [0, 0]), variant)
result = [model(job).capturable for job in data["jobs"]]`;
  expect(jobs.map((job) => isCapturable(job as never))).toEqual(python(code, { worker: workerPath(), jobs }));
});
