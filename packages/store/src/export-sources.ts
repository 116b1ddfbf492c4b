import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { replaceOwnFiles, shellQuote } from "@morphgrid/common";
import { isPublicScript, publicText } from "./private.ts";
import type { ExperimentRecord } from "./records.ts";

const SOURCES_FOLDER = "experiment";

/**
 * Writes what a colleague needs in order to go on: the experiment file as it was run, the files that it extends and its
 * scripts. Gives a sentence for each that is left out or changed.
 */
export function exportSources({ origin }: ExperimentRecord, folder: string): string[] {
  if (!origin?.texts) return [];
  const files = new Map<string, string>();
  const notes: string[] = [];
  for (const [path, text] of Object.entries(origin.texts)) {
    const name = relative(dirname(origin.file), path);
    const isSettings = path === origin.file || /\.ya?ml$/i.test(path);
    if (name.startsWith("..") || isAbsolute(name))
      notes.push(`${name} is left out: it is outside the experiment's folder.`);
    else if (!isSettings && !isPublicScript(text))
      notes.push(`${name} is left out: it seems to hold a secret or a path.`);
    else {
      files.set(name, isSettings ? publicText(text) : text);
      if (files.get(name) !== text) notes.push(`In the copy of ${name}, secrets and paths are replaced by "…".`);
    }
  }
  const options = origin.overrides.map((override) => ` --set ${shellQuote(publicText(override))}`).join("");
  files.set("command.txt", `morphgrid run ${shellQuote(basename(origin.file))}${options}\n`);
  replaceOwnFiles(join(folder, SOURCES_FOLDER), files);
  return notes;
}
