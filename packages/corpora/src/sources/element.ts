import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachePath, hashFile, InputError, isRecord, listMembers, readLines } from "@morphgrid/common";
import { type Pair, wrongLanguages } from "../formats/reader.ts";
import { findLanguages, type Languages } from "../languages.ts";
import type { DownloadWatcher } from "./download.ts";

/** The interface of the Element chat client, translated by its volunteers (Apache-2.0). */
const SPEC = "matrix-react-sdk@3.108.0";
const ARCHIVE = "matrix-react-sdk-3.108.0.tgz";
const SHA256 = "53b5f3d6720e7f61c64050d8d8cd077104c7f5a852148d49848dc4492565f0d8";
const FOLDER = "package/src/i18n/strings/";

/** Goes through npm itself, which knows the user's registry, proxy and certificates. */
async function downloadPackage({ say }: DownloadWatcher): Promise<string> {
  const path = cachePath("downloads", ARCHIVE);
  if (existsSync(path) && (await hashFile(path)) === SHA256) return path;
  say?.(`Fetching ${SPEC} with npm (21 MB)`);
  await mkdir(dirname(path), { recursive: true });
  const scratch = await mkdtemp(`${path}.`);
  try {
    const { execa } = await import("execa");
    const npm = await execa("npm", ["pack", SPEC, "--loglevel=error"], { cwd: scratch, reject: false });
    if (npm.failed) {
      const cause = npm.stderr?.split("\n")[0] || npm.shortMessage;
      throw new InputError(`Could not download ${SPEC} (${cause}). Put a copy from "npm pack ${SPEC}" at ${path}.`);
    }
    if ((await hashFile(join(scratch, ARCHIVE))) !== SHA256)
      throw new InputError(`The download of ${SPEC} does not have the expected checksum.`);
    await rename(join(scratch, ARCHIVE), path);
    return path;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function flattenMessages(node: unknown, key = ""): [string, string][] {
  if (typeof node === "string") return [[key, node.replace(/\s+/g, " ").trim()]];
  if (!isRecord(node)) return [];
  return Object.entries(node).flatMap(([name, child]) => flattenMessages(child, `${key}/${name}`));
}

/** Fetches the demo's corpus, and gives a function that reads it. */
export async function readElementMessages(
  languages: Languages,
  watcher: DownloadWatcher,
): Promise<() => AsyncGenerator<Pair[]>> {
  const archive = await downloadPackage(watcher);
  const locales = (await listMembers(archive)).flatMap((name) =>
    name.startsWith(FOLDER) ? name.slice(FOLDER.length, -".json".length) : [],
  );
  const found = findLanguages(locales, languages);
  if (!found) throw wrongLanguages("element-messages", locales, languages);
  const texts = await Promise.all(found.map((i) => readLines(`${archive}#${FOLDER}${locales[i]}.json`)));
  const [sources, targets] = texts.map((lines) => new Map(flattenMessages(JSON.parse(lines.join("\n")))));
  const translated = [...sources].filter(([key]) => targets.has(key));
  return async function* () {
    yield translated.map(([key, source], i) => ({ line: i + 1, source, target: targets.get(key) ?? "" }));
  };
}
