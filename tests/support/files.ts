import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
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

/** A path in the corpora that sit beside the checkout. */
export function sharedData(context: TestContext, path: string): string {
  const data = join(ROOT, "../shared/data");
  need(context, existsSync(data), "the corpora in ../shared/data");
  return join(data, path);
}
