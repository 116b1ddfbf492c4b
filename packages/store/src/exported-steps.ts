import { existsSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError, ifPresent, listFolder, sha256 } from "@morphgrid/common";
import { z } from "zod";
import { addTable, CountTables } from "./count-columns.ts";
import { readChecked } from "./export-file.ts";
import { PackedEntries, writeEntries } from "./packed-entries.ts";
import { type Manifest, manifestSchema } from "./records.ts";
import { MANIFEST_FILE } from "./store.ts";

/** Manifests by key; and the steps' files by checksum, with tables of counts apart. */
const [MANIFESTS, TEXTS, COUNTS] = ["manifests.br", "texts.br", "counts.br"];

/** `included` names the files that came with a step which is not portable: the text of dev and test sets. */
const packedManifestSchema = manifestSchema.extend({ included: z.array(z.string()).optional() });

/** The finished steps of an export. */
export interface ExportedSteps {
  manifest(key: string): Manifest | undefined;
  /** One of a step's files, if it is here. A result that is missing or changed is an error. */
  text(manifest: Manifest, name: string): string | undefined;
}

function openFolders(folder: string): ExportedSteps {
  return {
    manifest(key) {
      const path = join(folder, "steps", key, MANIFEST_FILE);
      return existsSync(path) ? readChecked(path, manifestSchema) : undefined;
    },
    text: ({ key }, name) => ifPresent(() => readFileSync(join(folder, "steps", key, name), "utf8")),
  };
}

function openPacks(folder: string): ExportedSteps {
  const [manifests, texts, counts] = [MANIFESTS, TEXTS, COUNTS].map((name) => new PackedEntries(join(folder, name)));
  const tables = new CountTables(counts);
  return {
    manifest: (key) => manifests.get(key, manifestSchema),
    text({ key, kind, portable, files }, name) {
      if (!portable && !manifests.get(key, packedManifestSchema)?.included?.includes(name)) return undefined;
      return (kind === "score" ? tables.text(files[name]) : undefined) ?? texts.get(files[name], z.string());
    },
  };
}

/** Format 1 has a folder for each step, and format 2 three compressed files for all. */
export function openExportedSteps(folder: string, format: number): ExportedSteps {
  const steps = format === 1 ? openFolders(folder) : openPacks(folder);
  return {
    manifest(key) {
      const manifest = steps.manifest(key);
      if (manifest && manifest.key !== key)
        throw new InputError(`${folder}: the manifest of ${key} is another step's.`);
      return manifest;
    },
    text(manifest, name) {
      if (!manifest.files[name]) return undefined;
      const text = steps.text(manifest, name);
      if (text === undefined ? manifest.portable : sha256(text) !== manifest.files[name])
        throw new InputError(`${folder}: ${name} of ${manifest.key} is missing, or was changed after the export.`);
      return text;
    },
  };
}

export interface StepToExport {
  manifest: Manifest;
  /** By the names of its files. */
  texts: Record<string, string>;
}

/** A step with those of its files that came with it, all checked. */
export function readExportedStep(steps: ExportedSteps, key: string): StepToExport | undefined {
  const manifest = steps.manifest(key);
  if (!manifest) return undefined;
  const texts = Object.keys(manifest.files).map((name) => [name, steps.text(manifest, name)]);
  return { manifest, texts: Object.fromEntries(texts.filter(([, text]) => text !== undefined)) };
}

/** Manifests go last, so that an export which is cut short names no file that it lacks. */
export function writeExportedSteps(folder: string, steps: readonly StepToExport[]): void {
  const [texts, counts] = [new Map<string, unknown>(), new Map<string, unknown>()];
  for (const { manifest, texts: own } of steps) {
    for (const [name, checksum] of Object.entries(manifest.files)) {
      if (own[name] === undefined) continue;
      if (manifest.kind !== "score" || !addTable(counts, checksum, own[name])) texts.set(checksum, own[name]);
    }
  }
  writeEntries(join(folder, TEXTS), texts);
  writeEntries(join(folder, COUNTS), counts);
  const manifests = steps.map(({ manifest, texts: own }): [string, unknown] => {
    const included = manifest.portable ? [] : Object.keys(own).sort();
    // Parsing puts the keys in one order, whether a step was run here or imported.
    return [manifest.key, packedManifestSchema.parse(included.length > 0 ? { ...manifest, included } : manifest)];
  });
  writeEntries(join(folder, MANIFESTS), manifests);
}

/** Removes the format 1 folders of steps that are now packed. Any other file stays. */
export function removeStepFolders(folder: string, steps: readonly StepToExport[]): void {
  const root = join(folder, "steps");
  const removeIfEmpty = (path: string): void => {
    if (existsSync(path) && listFolder(path).length === 0) rmdirSync(path);
  };
  for (const { manifest, texts } of steps) {
    for (const name of [...Object.keys(texts), MANIFEST_FILE]) rmSync(join(root, manifest.key, name), { force: true });
    removeIfEmpty(join(root, manifest.key));
  }
  rmSync(join(root, ".gitattributes"), { force: true });
  removeIfEmpty(root);
}
