import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { allLogs, json, morphgrid, products, stepFolders, TOY, toyProject, until, WAVES } from "./support/cli.ts";
import { need } from "./support/files.ts";
import { canStartSlurm, startSlurm } from "./support/slurm.ts";

const STUDY = {
  segmentation: { ...TOY.segmentation, dropout: 0.1 },
  training: { ...TOY.training, maxEpochs: 20, batchWords: 100 },
  grid: { seed: [1, 2] },
};
const FILES = { "cluster.yaml": ["partition: main", "time: 0:20:00", "pollSeconds: 0.5"] };
const RUN = "run toy.yaml --profile cluster.yaml --checkpoint-every 0.2";
let cluster: Awaited<ReturnType<typeof startSlurm>>;

beforeAll(async () => {
  if (canStartSlurm) cluster = await startSlurm();
});
beforeEach((context) => need(context, canStartSlurm, "Slurm's daemons, and root to start them"));
afterAll(() => cluster?.stop());

const slurm = async (command: string, ...args: string[]) => (await execa(command, args, { env: cluster.env })).stdout;
const queueIsEmpty = async () => (await slurm("squeue", "--noheader")) === "";

/** The id of the job that trains a seed, once it has saved a checkpoint. */
async function midway(project: string, seed: number): Promise<string> {
  let id: string | undefined;
  await until(() => {
    for (const folder of stepFolders(project, "train", "work")) {
      const log =
        statSync(join(folder, "log.txt"), { throwIfNoEntry: false }) && readFileSync(join(folder, "log.txt"), "utf8");
      if (log?.includes(`seed${seed}`) && log.includes("checkpoint"))
        id = JSON.parse(readFileSync(join(folder, "submission.json"), "utf8")).id;
    }
    return id;
  });
  return id as string;
}

test("gives a local run's results, with nobody watching, one job cancelled and one out of time", async () => {
  const { env } = cluster;
  const local = toyProject(STUDY);
  await morphgrid(local, "run toy.yaml --threads 1 --device cpu");

  const project = toyProject(STUDY, FILES);
  const args = [...RUN.split(" "), "--detach"];
  expect((await morphgrid(project, args, { env })).stderr).toMatch(/Submitted 4 jobs/);
  const database = join(project, ".morphgrid/morphgrid.sqlite");
  const written = statSync(database).mtimeMs;
  await Promise.all([
    midway(project, 1).then((id) => slurm("scancel", id)),
    // This is the warning that Slurm sends before the time limit.
    midway(project, 2).then((id) => slurm("scancel", "--batch", "--signal=USR2", id)),
  ]);
  await until(queueIsEmpty);
  expect(statSync(database).mtimeMs).toBe(written);
  expect(await json(project, "status toy", { env })).toMatchObject([
    { status: "failed", detail: expect.stringMatching(/was cancelled \(CANCELLED\)/) },
    { status: "done" },
  ]);

  expect((await json(project, RUN, { env })).steps).toMatchObject({ ran: 7, failed: 0 });
  expect(allLogs(project).match(/resumed after update/g)).toHaveLength(2);
  expect(products(project)).toEqual(products(local));
  expect(await json(project, "results toy")).toEqual(await json(local, "results toy"));
});

test("a second run submits nothing again, and cancel empties the queue", async () => {
  const { env } = cluster;
  const project = toyProject(STUDY, { "cluster.yaml": ["options: [--hold]"] });
  await morphgrid(project, `${RUN} --detach`, { env });
  expect((await morphgrid(project, `${RUN} --detach`, { env })).stderr).toMatch(
    /Submitted 0 jobs to Slurm; 4 already there/,
  );
  expect((await json(project, "status toy", { env }))[0].status).toBe("queued");
  expect((await morphgrid(project, "cancel toy", { env })).stderr).toMatch(/Stopped 4 Slurm jobs/);
  await until(queueIsEmpty);
  expect((await json(project, "status toy", { env }))[0].status).toBe("pending");
});

test.each([
  ["partition: nowhere", /sbatch refused the job: .*invalid partition/],
  ["time: 999", /can never start \(Partition/],
  ["setup: [no-such-module]", /failed \(FAILED\): .*no-such-module: command not found/],
])("%s names its cause and waits for nothing", async (line, message) => {
  const project = toyProject({}, { "cluster.yaml": [line, "pollSeconds: 0.5"] });
  const { exitCode, stderr } = await morphgrid(project, RUN, { env: cluster.env });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readdirSync(join(project, ".morphgrid/steps")).filter((key) => /^(segmenter|encode|train)/.test(key))).toEqual(
    [],
  );
});

test("a plan of many waves ends as it does locally, with nobody logged in", async () => {
  const { env } = cluster;
  const [local, project] = [toyProject(WAVES), toyProject(WAVES, FILES)];
  await morphgrid(project, `${RUN} --detach`, { env });
  // The jobs go by the file as it was when they were submitted.
  writeFileSync(join(project, "toy.yaml"), "not: an experiment");
  await morphgrid(local, "run toy.yaml --threads 1 --jobs 1 --device cpu");
  await until(queueIsEmpty);
  const planners = readdirSync(join(project, ".morphgrid/slurm")).filter((name) => /^morphgrid-plan-.*log$/.test(name));
  expect(planners.length).toBeGreaterThan(2);
  for (const command of ["results toy", "results toy --trials", "compare toy"])
    expect(await json(project, command, { env })).toEqual(await json(local, command));
  expect(stepFolders(project, "", "work")).toEqual([]);
}, 600_000);

test("a failure ends the chain of waves, and cancel takes the planning job too", async () => {
  const { env } = cluster;
  const project = toyProject(WAVES, { "cluster.yaml": ["python: /nowhere"], "held.yaml": ["options: [--hold]"] });
  await morphgrid(project, "run toy.yaml --profile held.yaml --detach", { env });
  expect(await slurm("squeue", "--format=%j")).toContain("morphgrid-plan-");
  await morphgrid(project, "cancel toy", { env });
  await until(queueIsEmpty);
  await morphgrid(project, `${RUN} --detach`, { env });
  await until(queueIsEmpty);
  expect((await morphgrid(project, "status toy", { env })).stdout).toMatch(
    /Still open: which values.*A trial failed at train/s,
  );
});
