import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "@morphgrid/store";
import { execa } from "execa";
import { expect, test } from "vitest";
import { json, morphgrid, stepFolders, TOY, toyProject, until } from "./support/cli.ts";

/** A project whose sbatch only notes each job, and whose squeue and sacct answer from files. */
function scriptedCluster(seeds: number[]) {
  const project = toyProject(
    { training: { ...TOY.training, maxEpochs: 1 }, grid: { seed: seeds } },
    {
      "cluster.yaml": ["gpus: 0", "memory: 2G", "pollSeconds: 0.1"],
      "bin/sbatch": [
        "#!/bin/sh",
        'touch submitted; if [ $(wc -l < submitted) -ge $(cat limit) ]; then echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; fi',
        'echo "$*" >> submitted; id=$(wc -l < submitted); cat > job$id.sh; echo "$id;cluster"',
      ],
      "bin/squeue": [
        "#!/bin/sh",
        "echo >> queries; if rm busy 2> /dev/null; then echo 'Socket timed out' >&2; exit 1; fi; cat queue",
      ],
      "bin/sacct": ["#!/bin/sh", 'cat "accounts$(echo $1 | cut -d= -f2)"'],
      "bin/scancel": ["#!/bin/sh", 'echo "$*" >> cancelled'],
      queue: "",
      limit: "99",
    },
  );
  for (const name of readdirSync(join(project, "bin"))) chmodSync(join(project, "bin", name), 0o755);
  const env = { PATH: `${join(project, "bin")}:${process.env.PATH}` };
  const submitted = () => readFileSync(join(project, "submitted"), "utf8").trimEnd().split("\n");
  return {
    project,
    env,
    submitted,
    write: (name: string, text: string) => writeFileSync(join(project, name), text),
    read: (name: string) => readFileSync(join(project, name), "utf8"),
    row: (id: number, state: string) => `${id}|${state}|${/--job-name=(\S+)/.exec(submitted()[id - 1])?.[1]}|None\n`,
    runJob: (id: number) => execa("bash", [`job${id}.sh`], { cwd: project }),
    async polls(count: number) {
      const asked = () => readFileSync(join(project, "queries")).length;
      const before = await Promise.resolve()
        .then(asked)
        .catch(() => 0);
      await until(() => asked() >= before + count);
    },
  };
}

const RUN = "run toy.yaml --profile cluster.yaml";

test("ended jobs are unfinished with their reasons, and a failed query is no failed job", async () => {
  const { project, env, submitted, write, row, runJob, polls } = scriptedCluster([1, 2, 3, 4]);
  await morphgrid(project, `${RUN} --detach`, { env });
  expect(submitted()[2]).toMatch(/--dependency=afterok:[\d:]*2\b.*--mem=2G/);
  for (const id of [1, 2]) await runJob(id);
  write("queue", [3, 4, 5, 6].map((id) => row(id, "RUNNING")).join(""));
  const waiting = morphgrid(project, `${RUN} --format json`, { env });
  await polls(3);

  write("busy", "");
  write("accounts3", "COMPLETED\nOUT_OF_MEMORY\n");
  for (const folder of stepFolders(project, "translate", "work")) {
    mkdirSync(join(folder, "attempt-old"));
    writeFileSync(join(folder, "attempt-old/test.txt"), "partial\n");
  }
  write("queue", row(4, "TIMEOUT") + row(5, "RUNNING"));
  await polls(3);
  await runJob(5);

  expect(JSON.parse((await waiting).stdout).steps).toMatchObject({ failed: 3, blocked: 18, ran: 7 });
  expect(submitted()).toHaveLength(6);
  expect(await json(project, "results toy", { env })).toMatchObject([
    { status: "failed", bleu: null, detail: expect.stringContaining("OUT_OF_MEMORY") },
    { status: "failed", bleu: null, detail: expect.stringContaining("TIMEOUT") },
    { status: "done" },
    { status: "failed", bleu: null, detail: expect.stringContaining("left the queue without results") },
  ]);
});

test("a pre-empted job that had made progress is submitted again", async () => {
  const { project, env, submitted, write, row, runJob, polls } = scriptedCluster([1]);
  await morphgrid(project, `${RUN} --detach`, { env });
  for (const id of [1, 2]) await runJob(id);
  write("queue", row(3, "RUNNING"));
  const waiting = morphgrid(project, RUN, { env });
  await polls(3);
  const checkpoints = join(stepFolders(project, "train", "work")[0], "job/checkpoints");
  mkdirSync(checkpoints, { recursive: true });
  writeFileSync(join(checkpoints, "000000009.safetensors"), "");
  write("accounts4", "PENDING\n");
  write("queue", row(3, "PREEMPTED"));
  await until(() => readFileSync(join(project, "job4.sh"), "utf8").includes("exec"));
  await runJob(4);
  const { exitCode, stderr } = await waiting;
  expect([exitCode, submitted().length, stderr]).toEqual([
    0,
    4,
    expect.stringMatching(/pre-empted.*resume in a new job/),
  ]);
});

test("commands that submit at once submit each job once, and cancel spares what another experiment needs", async () => {
  const { project, env, submitted, write, row } = scriptedCluster([1, 2]);
  for (const id of [1, 2, 3, 4, 5]) write(`accounts${id}`, "PENDING");
  await Promise.all([1, 2].map(() => morphgrid(project, `${RUN} --detach`, { env })));
  expect(submitted()).toHaveLength(4);
  await morphgrid(project, `${RUN} --detach --set name=other --set seed=3`, { env });
  write("queue", [1, 2, 3, 4, 5].map((id) => row(id, "PENDING")).join(""));
  await morphgrid(project, `${RUN} --detach --set seed=1`, { env });
  await morphgrid(project, "cancel toy", { env });
  expect(readFileSync(join(project, "cancelled"), "utf8").match(/\d+/g)?.sort()).toEqual(["3", "4"]);
});

test("twelve jobs that finish together give twelve results", async () => {
  const { project, env, submitted, runJob } = scriptedCluster([1]);
  await morphgrid(project, "run toy.yaml");
  // Jobs that only score need no PyTorch, so they end close together.
  const scorings = Array.from({ length: 12 }, (_, i) => [
    `s${i}`,
    { commands: { own: { command: `sed "s/.*/${i}/" source` } } },
  ]);
  const grid = `grid.scoring=${JSON.stringify(Object.fromEntries(scorings))}`;
  await morphgrid(project, [...RUN.split(" "), "--detach", "--set", grid], { env });
  expect(submitted()).toHaveLength(24);
  const onTest = submitted().flatMap((_, i) => (i % 2 === 0 ? i + 1 : []));
  await Promise.all(onTest.map(runJob));
  await morphgrid(project, "status", { env });
  const database = openSqlite(join(project, ".morphgrid/morphgrid.sqlite"));
  const query = "SELECT count(*), count(DISTINCT run) FROM scores WHERE metric = 'own' AND test_set = 'test'";
  expect(database.prepare(query).raw().get()).toEqual([12, 12]);
  expect(database.pragma("journal_mode", { simple: true })).toBe("delete");
});

test("a pre-empted job's dependants are submitted again after it, whether Slurm has cancelled them yet or not", async () => {
  const { project, env, submitted, write, row, read, polls } = scriptedCluster([1, 2]);
  await morphgrid(project, `${RUN} --detach`, { env });
  write("queue", [1, 2, 3, 4].map((id) => row(id, "PENDING")).join(""));
  const waiting = morphgrid(project, RUN, { env });
  await polls(3);
  for (const id of [5, 6, 7]) write(`accounts${id}`, "PENDING\n");
  write("queue", row(1, "PENDING") + row(2, "PREEMPTED") + row(3, "CANCELLED") + row(4, "PENDING"));
  await until(() => submitted().length === 7);
  await polls(3);
  waiting.kill("SIGINT");
  expect((await waiting).stderr).not.toContain("FAILED");
  expect(submitted().slice(4)).toEqual([
    expect.stringContaining("morphgrid-encode"),
    ...[1, 2].map(() => expect.stringMatching(/morphgrid-train.*--dependency=afterok:(\d+:)*5\b/)),
  ]);
  expect(read("cancelled").match(/\d+/g)).toEqual(["4"]);
});

test("at the limit on queued jobs, a waiting run tops the queue up", async () => {
  const { project, env, submitted, write, polls } = scriptedCluster([1, 2]);
  for (const id of [1, 2, 3, 4]) write(`accounts${id}`, "PENDING\n");
  write("limit", "2");
  const waiting = morphgrid(project, RUN, { env });
  await polls(3);
  expect(submitted()).toHaveLength(2);
  write("limit", "8");
  await until(() => submitted().length === 4);
  waiting.kill("SIGINT");
  const { stderr } = await waiting;
  expect(stderr).toContain("The queue is full");
  expect(stderr).not.toContain("FAILED");
  expect(submitted()[3]).toMatch(/--dependency=afterok:(\d+:)*2\b/);
});

test("a limit that leaves no room in an empty queue is a failure", async () => {
  const { project, env, write } = scriptedCluster([1]);
  write("limit", "0");
  const { exitCode, stderr } = await morphgrid(project, RUN, { env });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("QOSMaxSubmitJobPerUserLimit")]);
});

test("status cancels nothing, and run only a job that can start in none of its partitions", async () => {
  const { project, env, write, row, read } = scriptedCluster([1, 2]);
  await morphgrid(project, `${RUN} --detach`, { env });
  const held = (id: number, partitions: string) =>
    row(id, "PENDING").replace("None", `PartitionTimeLimit|${partitions}`);
  write("queue", [1, 2].map((id) => row(id, "PENDING")).join("") + held(3, "short,long") + held(4, "short"));
  write("cancelled", "");
  expect(await json(project, "status toy", { env })).toMatchObject([{ status: "queued" }, { status: "queued" }]);
  expect(read("cancelled")).toBe("");
  await morphgrid(project, `${RUN} --detach`, { env });
  expect(read("cancelled").match(/\d+/g)).toEqual(["4"]);
});

test("jobs on another cluster are found there, submitted once and cancelled, whatever SQUEUE_PARTITION says", async () => {
  const cluster = scriptedCluster([1]);
  const { project, submitted, write, row, read } = cluster;
  const env = { ...cluster.env, SQUEUE_PARTITION: "other" };
  write("cluster.yaml", "options: [--clusters=cluster]");
  write(
    "bin/squeue",
    '#!/bin/sh\ncase "$SQUEUE_PARTITION:$*" in :*--clusters=cluster*) echo "CLUSTER: cluster"; cat queue; esac',
  );
  await morphgrid(project, `${RUN} --detach`, { env });
  write("queue", [1, 2, 3].map((id) => row(id, "PENDING")).join(""));
  await morphgrid(project, `${RUN} --detach`, { env });
  expect(submitted()).toHaveLength(3);
  await morphgrid(project, "cancel toy", { env });
  expect(read("cancelled").trim().split(" ").sort()).toEqual(["--clusters=cluster", "--quiet", "1", "2", "3"]);
});

test("several runs share one job", async () => {
  const { project, env, submitted, write, runJob } = scriptedCluster([1, 2, 3]);
  write("cluster.yaml", "runsPerJob: 2\ncpus: 2");
  await morphgrid(project, `${RUN} --detach`, { env });
  expect(submitted()).toHaveLength(4);
  write("accounts4", "PENDING\n");
  for (const id of [1, 2, 3]) await runJob(id);
  expect((await json(project, "status toy", { env })).map(({ status }: { status: string }) => status)).toEqual([
    "done",
    "done",
    "queued",
  ]);
});
