import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachePath, hashFile, InputError, isRecord } from "@morphgrid/common";
import { execa } from "execa";
import { list } from "tar";
import { baseLanguage } from "./languages.ts";
import type { Pair } from "./pairs.ts";
import type { Languages } from "./settings.ts";

export interface Dataset {
  /** The hash of the download, which identifies the corpus before it is there. */
  sha256: string;
  read(languages: Languages): AsyncGenerator<Pair[]>;
}

const ELEMENT = {
  spec: "matrix-react-sdk@3.108.0",
  archive: "matrix-react-sdk-3.108.0.tgz",
  sha256: "53b5f3d6720e7f61c64050d8d8cd077104c7f5a852148d49848dc4492565f0d8",
};

export const DATASETS = {
  /** The interface of the Element chat client, translated by its volunteers (Apache-2.0). */
  "element-messages": { sha256: ELEMENT.sha256, read: readElementMessages },
} satisfies Record<string, Dataset>;

/** Goes through npm itself, which knows the user's registry, proxy and certificates. */
async function downloadPackage({ spec, archive, sha256 }: typeof ELEMENT): Promise<string> {
  const path = cachePath("downloads", archive);
  if (existsSync(path) && (await hashFile(path)) === sha256) return path;
  await mkdir(dirname(path), { recursive: true });
  const scratch = await mkdtemp(`${path}.`);
  try {
    const npm = await execa("npm", ["pack", spec, "--loglevel=error"], { cwd: scratch, reject: false });
    if (npm.failed) {
      const cause = npm.stderr?.split("\n")[0] || npm.shortMessage;
      throw new InputError(`Could not download ${spec} (${cause}). Put a copy from "npm pack ${spec}" at ${path}.`);
    }
    if ((await hashFile(join(scratch, archive))) !== sha256) {
      throw new InputError(`The download of ${spec} does not have the expected checksum.`);
    }
    await rename(join(scratch, archive), path);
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

async function* readElementMessages(languages: Languages): AsyncGenerator<Pair[]> {
  const files = new Map<string, Buffer[]>();
  await list({
    file: await downloadPackage(ELEMENT),
    onReadEntry(entry) {
      const locale = /^package\/src\/i18n\/strings\/(\w+)\.json$/.exec(entry.path)?.[1];
      if (!locale) return;
      const chunks: Buffer[] = [];
      files.set(locale, chunks);
      entry.on("data", (chunk) => chunks.push(chunk));
    },
  });
  const [sources, targets] = [languages.source, languages.target].map((language) => {
    const locales = [...files.keys()].sort();
    const locale =
      locales.find((name) => name === language.replace("-", "_")) ??
      locales.find((name) => baseLanguage(name) === baseLanguage(language));
    if (!locale) throw new InputError(`element-messages has no "${language}". It has ${locales.join(", ")}.`);
    return new Map(flattenMessages(JSON.parse(Buffer.concat(files.get(locale) ?? []).toString())));
  });
  const translated = [...sources].filter(([key]) => targets.has(key));
  yield translated.map(([key, source], i) => ({ line: i + 1, source, target: targets.get(key) ?? "" }));
}
