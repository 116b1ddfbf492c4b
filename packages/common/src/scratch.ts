import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Works in a temporary folder that holds these files. They are executable, since some are users' scripts. */
export async function withFiles<T>(
  files: Iterable<readonly [string, Buffer]>,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "morphgrid-"));
  try {
    for (const [name, bytes] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytes, { mode: 0o700 });
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The end of what a failed program wrote to standard error. */
export function lastWords({
  stderr,
  exitCode,
  signal,
}: {
  stderr: string;
  exitCode?: number;
  signal?: string;
}): string {
  const ending = signal ? `was ended by ${signal}` : `failed with exit code ${exitCode}`;
  return [ending, stderr.trim().split("\n").slice(-5).join("\n").slice(-1000)].filter(Boolean).join(": ");
}
