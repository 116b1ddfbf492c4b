import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, joinLines } from "@morphgrid/common";

export type Files = Map<string, string | Buffer>;

const LIST = ".files";
const REPORT_FILE = /^(tables\/)?\w[\w+-]*\.(svg|pdf|png|csv|md|tex)$/;

/** Removes what the last report wrote and this one does not, so that no old figure passes for a new one. The user's files stay. */
export function replaceFiles(folder: string, files: Files): void {
  const earlier = ifPresent(() => readFileSync(join(folder, LIST), "utf8"))?.split(/\r?\n/) ?? [];
  for (const name of earlier)
    if (REPORT_FILE.test(name) && !files.has(name)) rmSync(join(folder, name), { force: true });
  for (const [name, content] of new Map(files).set(LIST, joinLines([...files.keys()]))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
