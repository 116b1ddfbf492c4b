import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import {
  exportArchive,
  openExportedSteps,
  readExportedStep,
  type StepToExport,
  stepKeys,
  writeExportedSteps,
} from "@morphgrid/store";

/** All that an export holds, unpacked. */
export function exportedText(folder: string): string {
  const unpack = (name: string, bytes: Buffer) => (name.endsWith(".br") ? brotliDecompressSync(bytes) : bytes);
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => unpack(name, readFileSync(join(folder, name))).toString())
    .join("");
}

/** Writes an export's steps again, without those for which `change` gives nothing. */
export function changeExport(folder: string, change: (step: StepToExport) => StepToExport | undefined): void {
  const exported = openExportedSteps(folder, 2);
  const steps = stepKeys(exportArchive(folder).record).flatMap((key) => readExportedStep(exported, key) ?? []);
  writeExportedSteps(
    folder,
    steps.flatMap((step) => change(step) ?? []),
  );
}
