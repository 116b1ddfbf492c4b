// Time and memory to check 200,000 and 2 million pairs and to start a run on them; the time of a large dry run.
//   npx tsx tools/benchmarks/scale.ts SOURCE_FILE TARGET_FILE
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ifPresent, joinLines, listFolder, readLines, seededRandom, shippedPath, sum } from "@morphgrid/common";
import { execa } from "execa";

const [sources, targets] = await Promise.all(process.argv.slice(2, 4).map((path) => readLines(path)));
const MORPHGRID = shippedPath("bin", "morphgrid.js");

/** Repeats the corpus with the start of one word in each sentence changed, so that pairs differ and new words keep coming. */
function writeProject(pairs: number): string {
  const folder = mkdtempSync(join(tmpdir(), "morphgrid-scale-"));
  const random = seededRandom(1);
  const pick = (count: number): number => Math.floor(random() * count);
  function vary(line: string): string {
    const words = line.replaceAll("\t", " ").split(" ");
    const at = pick(words.length);
    words[at] = String.fromCharCode(97 + pick(26)) + words[at];
    return words.join(" ");
  }
  for (let written = 0; written < pairs; written += sources.length) {
    const rows = sources.slice(0, pairs - written).map((source, i) => `${vary(source)}\t${vary(targets[i])}`);
    appendFileSync(join(folder, "train.tsv"), joinLines(rows));
  }
  const corpus = { source: "xx", target: "yy", train: "train.tsv", dev: { holdOut: 1000 }, test: { holdOut: 2000 } };
  writeFileSync(join(folder, "scale.yaml"), JSON.stringify({ corpus, segmentation: { dropout: 0.1 } }));
  return folder;
}

function residentBytes(pid: number): number {
  const read = (name: string): string => ifPresent(() => readFileSync(`/proc/${pid}/${name}`, "utf8")) ?? "";
  const tasks = ifPresent(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = tasks.flatMap((task) => read(`task/${task}/children`).match(/\d+/g) ?? []);
  return (
    1024 * Number(/VmRSS:\s+(\d+)/.exec(read("status"))?.[1] ?? 0) +
    sum(children.map((child) => residentBytes(Number(child))))
  );
}

/** Until the first updates are made. Memory is the peak of the command and its worker together. */
async function prepareAndStart(folder: string): Promise<number> {
  const started = performance.now();
  const run = execa(process.execPath, [MORPHGRID, "run", "scale.yaml", "--threads=1"], { cwd: folder, reject: false });
  const work = join(folder, ".morphgrid", "work");
  let peak = 0;
  while (!listFolder(work).some((key) => listFolder(join(work, key)).includes("progress.json"))) {
    if (run.exitCode !== null) throw new Error((await run).stderr);
    peak = Math.max(peak, residentBytes(Number(run.pid)));
    await setTimeout(100);
  }
  const seconds = (performance.now() - started) / 1000;
  run.kill("SIGTERM");
  console.log(`${(await run).stderr}\nstarted after ${seconds.toFixed(1)} s, peak ${(peak / 1e9).toFixed(2)} GB\n`);
  return seconds;
}

async function dryRun(folder: string): Promise<void> {
  const values = (first: number): string => `[${Array.from({ length: 10 }, (_, i) => first * (i + 1))}]`;
  const axes = [`segmentation.merges=${values(500)}`, `corpus.size=${values(1000)}`, `training.warmup=${values(10)}`];
  const args = [MORPHGRID, "run", "scale.yaml", "--dry-run", ...axes.map((axis) => `--set=grid.${axis}`)];
  const { stdout, durationMs } = await execa(process.execPath, args, { cwd: folder });
  console.log(`dry run, ${/[\d,]+ cells.*steps/.exec(stdout)?.[0]}: ${(durationMs / 1000).toFixed(2)} s\n`);
}

async function check(folder: string): Promise<number> {
  const run = execa(process.execPath, [MORPHGRID, "corpus", "check", "train.tsv", "--source=xx", "--target=yy"], {
    cwd: folder,
  });
  let peak = 0;
  const watch = setInterval(() => {
    peak = Math.max(peak, residentBytes(Number(run.pid)));
  }, 100);
  const { stdout, durationMs } = await run.finally(() => clearInterval(watch));
  console.log(
    `checked ${/^[\d,]+ pairs/m.exec(stdout)?.[0]} in ${(durationMs / 1000).toFixed(1)} s, peak ${(peak / 1e9).toFixed(2)} GB\n`,
  );
  return durationMs;
}

const times: number[][] = [];
for (const pairs of [200_000, 2_000_000]) {
  const folder = writeProject(pairs);
  try {
    if (times.length === 0) await dryRun(folder);
    times.push([await check(folder), await prepareAndStart(folder)]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
const [checking, starting] = times[1].map((time, i) => (time / times[0][i]).toFixed(1));
console.log(`Ten times the pairs take ${checking} times as long to check, and ${starting} to start.`);
