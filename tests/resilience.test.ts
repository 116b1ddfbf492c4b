import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ifPresent, seededRandom } from "@morphgrid/common";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import {
  allLogs,
  hasCheckpoint,
  json,
  morphgrid,
  products,
  stepFolders,
  TOY,
  toyProject,
  until,
  WAVES,
} from "./support/cli.ts";
import { fileWith, folderWith, need } from "./support/files.ts";

const STUDY = {
  segmentation: { ...TOY.segmentation, dropout: 0.1 },
  training: { ...TOY.training, maxEpochs: 12, batchWords: 100 },
  grid: { seed: [1, 2] },
};
const RUN = "run toy.yaml --threads 1 --device cpu --checkpoint-every 0.1";
let unbroken: Record<string, string>;

beforeAll(async () => {
  const project = toyProject(STUDY);
  await morphgrid(project, RUN);
  unbroken = products(project);
  expect(Object.keys(unbroken)).toHaveLength(6);
});

/** The live processes that a command started directly. */
function childrenOf(pid: number | undefined): number[] {
  const lists = readdirSync(`/proc/${pid}/task`).map((task) =>
    ifPresent(() => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8")),
  );
  return (lists.join(" ").match(/\d+/g) ?? []).map(Number);
}

const isGone = (pid: number) => !/\) [^Z] /.test(ifPresent(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "");

test("killed at 20 random moments, a plan of many waves ends with the choices, seeds and translations of an unbroken one", async () => {
  const [project, whole] = [toyProject(WAVES), toyProject(WAVES)];
  await morphgrid(whole, RUN);
  const random = seededRandom(3);
  const checkpoints = () =>
    String(ifPresent(() => readdirSync(join(project, ".morphgrid/work"), { recursive: true }))).match(
      /\d+\.safetensors/g,
    );
  let killed = 0;
  for (let attempt = 0; attempt < 20; attempt++) {
    const before = String(checkpoints());
    const run = morphgrid(project, `${RUN} --jobs ${attempt % 5 > 0 ? 1 : 2}`, { detached: true });
    // Most moments are counted from new progress, so that they do not all fall into PyTorch's start.
    if (attempt % 4 > 0) await until(() => run.exitCode !== null || String(checkpoints()) !== before);
    await setTimeout(random() * (attempt % 4 > 0 ? 150 : 4000));
    if (run.exitCode === null) process.kill(attempt % 2 ? -Number(run.pid) : Number(run.pid), "SIGKILL");
    if ((await run).signal === "SIGKILL") killed++;
  }
  expect(killed).toBeGreaterThan(10);
  expect((await morphgrid(project, RUN)).exitCode).toBe(0);
  expect(products(project)).toEqual(products(whole));
  for (const command of ["results toy", "results toy --trials", "compare toy"])
    expect(await json(project, command)).toEqual(await json(whole, command));
  expect(allLogs(project).match(/resumed after update/g)?.length).toBeGreaterThan(5);
}, 600_000);

test("Ctrl-C and SIGTERM stop cleanly, SIGKILL orphans nothing, and cancel stops a detached run", async (context) => {
  need(context, existsSync("/proc/self/task"), "Linux's /proc");
  const project = toyProject({ ...STUDY, training: { ...STUDY.training, maxEpochs: 999 } });
  const training = async () =>
    (await json(project, "status toy")).some((run: { status: string }) => run.status === "running");
  for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"] as const) {
    const starts = () =>
      stepFolders(project, "train", "work")
        .map((folder) => readFileSync(join(folder, "log.txt"), "utf8"))
        .join()
        .split(" on cpu").length;
    const before = ifPresent(starts) ?? 1;
    const run = morphgrid(project, "run toy.yaml --device cpu", { detached: true });
    await until(() => starts() > before);
    const workers = childrenOf(run.pid);
    expect(workers.length).toBeGreaterThan(0);
    // A terminal sends Ctrl-C to the whole process group.
    process.kill(signal === "SIGINT" ? -Number(run.pid) : Number(run.pid), signal);
    const { exitCode, stderr } = await run;
    await until(() => workers.every(isGone));
    if (signal !== "SIGKILL")
      expect([exitCode, stderr]).toEqual([130, expect.stringContaining("Run the same command to go on")]);
    expect([hasCheckpoint(project), await training()]).toEqual([true, false]);
  }
  expect((await morphgrid(project, "run toy.yaml --detach")).exitCode).toBe(0);
  try {
    await until(training);
    expect((await morphgrid(project, "gc")).stderr).toMatch(/toy is running/);
  } finally {
    expect((await morphgrid(project, "cancel toy")).stderr).toMatch(/Stopped 1 command/);
  }
  expect(await training()).toBe(false);
});

test("two runs on one store share the work and repeat none of it", async () => {
  const project = toyProject(STUDY);
  const both = await Promise.all([1, 2].map(() => json(project, `${RUN} --jobs 1`)));
  expect(both[0].steps.ran + both[1].steps.ran).toBe(both[0].steps.total);
  expect(allLogs(project).match(/started on|resumed/g)).toHaveLength(2);
  expect(products(project)).toEqual(unbroken);
});

test.each([
  ["crashes", "echo 'illegal instruction' >&2; exit 3", /the worker crashed \(exit code 3\): illegal instruction/],
  ["is killed", "kill -9 $$", /killed \(SIGKILL\), most often for lack of memory/],
  ["hangs", "exec sleep 100", /the worker hung: no sign of life for 1 s/],
])("a worker that %s is named as the cause, and finished steps stay", async (_, script, message) => {
  const probe = `[ "$1" = -c ] && echo '{"version": "3", "torch": "2.11.0", "gpus": []}' && exit`;
  const interpreter = fileWith(["#!/bin/sh", probe, script]);
  chmodSync(interpreter, 0o755);
  const project = toyProject();
  const { exitCode, stderr } = await morphgrid(project, "run toy.yaml --hang-timeout 1", {
    env: { MORPHGRID_PYTHON: interpreter },
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect((await json(project, "run toy.yaml --dry-run")).steps).toMatchObject({ cached: 10, pending: 7 });
});

test("a full disk is named, and the run goes on once there is room", async (context) => {
  const project = folderWith();
  const mounted = await execa("mount", ["-t", "tmpfs", "-o", "size=700k", "tmpfs", project], { reject: false });
  need(context, !mounted.failed, "the right to mount a small disk");
  try {
    const run = RUN.replace("toy.yaml", join(toyProject(STUDY), "toy.yaml"));
    const { exitCode, stderr } = await morphgrid(project, run);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/FAILED train .*: the disk is full/)]);
    expect(stderr).not.toMatch(/^\s+at /m);
    await execa("mount", ["-o", "remount,size=50m", project]);
    expect((await json(project, run)).steps).toMatchObject({ cached: 10, failed: 0 });
    expect(products(project)).toEqual(unbroken);
  } finally {
    await execa("umount", [project]);
  }
});
