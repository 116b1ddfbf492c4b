// Times a report on 500 runs, which are copies of an export's: npx tsx tools/benchmarks/report.ts results/segmentation
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mapValues, readJson, sha256, shippedPath, writeJson } from "@morphgrid/common";
import {
  type ExperimentRecord,
  kindOf,
  openExportedSteps,
  readExportedStep,
  type StepToExport,
  writeExportedSteps,
} from "@morphgrid/store";
import { execa } from "execa";

const RUNS = 500;
const original = process.argv[2];
const record = readJson<ExperimentRecord>(join(original, "export.json"));
const folder = mkdtempSync(join(tmpdir(), "morphgrid-"));

const exported = openExportedSteps(original, record.format);
const copies = new Map<string, StepToExport>();

/** Every run gets steps of its own, so that nothing is read just once. */
function copyStep(key: string, run: number): string {
  const copy = `${kindOf(key)}-${sha256(`${key} ${run}`).slice(0, 20)}`;
  const step = copies.has(copy) ? undefined : readExportedStep(exported, key);
  if (step) copies.set(copy, { ...step, manifest: { ...step.manifest, key: copy } });
  return copy;
}

async function time(...command: string[]): Promise<void> {
  const { durationMs } = await execa(process.execPath, [shippedPath("bin", "morphgrid.js"), ...command], {
    cwd: folder,
  });
  console.log(`${command.join(" ").padEnd(16)}${(durationMs / 1000).toFixed(1)} s`);
}

try {
  const runs = Array.from({ length: RUNS }, (_, i) => {
    const [run, copy] = [record.runs[i % record.runs.length], `copy${Math.floor(i / record.runs.length)}`];
    const steps = mapValues(run.steps, (key) =>
      copyStep(key, ["translate", "score", "analyse"].includes(kindOf(key)) ? i : -1),
    );
    return { ...run, name: `large/${copy}/${run.name}`, cell: { copy, ...run.cell }, steps };
  });
  mkdirSync(join(folder, "export"));
  writeExportedSteps(join(folder, "export"), [...copies.values()]);
  writeJson(join(folder, "export/export.json"), { ...record, name: "large", axes: ["copy", ...record.axes], runs });
  await time("report", "export");
  await time("import", "export");
  await time("report", "large");
} finally {
  rmSync(folder, { recursive: true });
}
