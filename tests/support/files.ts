import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { readLines } from "@morphgrid/common";
import { afterAll, type TestContext } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds these files. A list is written as lines. */
export function folderWith(files: Record<string, string | string[] | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "morphgrid-test-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), Array.isArray(content) ? `${content.join("\n")}\n` : content);
  }
  return folder;
}

export function fileWith(content: string | string[] | Uint8Array, name = "file.txt"): string {
  return join(folderWith({ [name]: content }), name);
}

/** Skips the test where something is missing, and fails it in CI. */
export function need(context: TestContext, present: boolean, what: string): void {
  if (present) return;
  if (process.env.CI) throw new Error(`CI needs ${what}`);
  context.skip(`needs ${what}`);
}

/** The path of Debian's Basque analyser. */
export function basqueAnalyser(context: TestContext): string {
  const path = "/usr/share/apertium/apertium-eu-en/eu-en.automorf.bin";
  need(context, existsSync(path) && existsSync("/usr/bin/lt-proc"), "lttoolbox and apertium-eu-en");
  return path;
}

/** The words of a FLORES dev set, for tests on real text. */
export async function floresWords(context: TestContext, language: string): Promise<string[][]> {
  const lines = await readLines(sharedData(context, `flores200/dev/${language}.dev.gz`));
  return lines.map((line) => line.match(/[\p{L}\p{M}-]+/gu) ?? []);
}

/** A path in the corpora that sit beside the checkout. */
export function sharedData(context: TestContext, path: string): string {
  const data = join(ROOT, "../shared/data");
  need(context, existsSync(data), "the corpora in ../shared/data");
  return join(data, path);
}
