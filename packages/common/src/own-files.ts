import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { InputError } from "./errors.ts";
import { ifPresent } from "./files.ts";
import { sha256 } from "./hash.ts";
import { joinLines } from "./lines.ts";

export type Files = Map<string, string | Buffer>;

/** Has a line for each file that was written: its name, a tab and its SHA-256. Version 0.1.0 wrote the name alone. */
const LIST = ".files";

/**
 * Makes a folder hold these files in place of those that were written there last, so that no old one passes for a new
 * one. A file that the user put there, or has edited since, is never replaced or removed.
 */
export function replaceOwnFiles(folder: string, files: Files): void {
  const lines = ifPresent(() => readFileSync(join(folder, LIST), "utf8"))?.split(/\r?\n/) ?? [];
  const listed = new Map(lines.filter(Boolean).map((line) => line.split("\t") as [string, string | undefined]));
  const hashOf = (name: string): string | undefined => ifPresent(() => sha256(readFileSync(join(folder, name))));
  const isOurs = (name: string, hash?: string): boolean => listed.has(name) && (listed.get(name) ?? hash) === hash;
  const wanted = new Map([...files].map(([name, content]) => [name, sha256(content)]));
  for (const [name, hash] of wanted) {
    const found = hashOf(name);
    if (found !== undefined && found !== hash && !isOurs(name, found)) {
      const why = listed.has(name) ? "was edited after morphgrid wrote it" : "was not written by morphgrid";
      throw new InputError(`${join(folder, name)} ${why}, and would be replaced. Move it, or choose another folder.`);
    }
  }
  for (const name of listed.keys()) {
    const isInside = !isAbsolute(name) && !name.split(/[/\\]/).includes("..");
    if (isInside && !files.has(name) && isOurs(name, hashOf(name))) rmSync(join(folder, name), { force: true });
  }
  for (const [name, content] of new Map(files).set(LIST, joinLines([...wanted].map((entry) => entry.join("\t"))))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
