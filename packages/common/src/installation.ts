import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readJson } from "./files.ts";

function findRoot(folder: string): string {
  if (existsSync(join(folder, "bin", "morphgrid.js"))) return folder;
  if (dirname(folder) === folder) throw new Error("morphgrid's own files are missing. Install it again.");
  return findRoot(dirname(folder));
}

/** A file that ships with morphgrid, whether this code runs from the sources or from `dist/`. */
export function shippedPath(...parts: string[]): string {
  return join(findRoot(dirname(fileURLToPath(import.meta.url))), ...parts);
}

export function morphgridVersion(): string {
  return readJson<{ version: string }>(shippedPath("package.json")).version;
}

/** A place for what all of a user's stores share: downloads and the Python environment. */
export function cachePath(...parts: string[]): string {
  const { MORPHGRID_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(MORPHGRID_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "morphgrid"), ...parts);
}
