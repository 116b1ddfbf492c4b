import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { isRecord } from "@morphgrid/common";
import { z } from "zod";
import { mergeSettings, valueAt } from "./merge.ts";
import type { Presets } from "./presets.ts";
import { type ReinflectionCell, resolveReinflection } from "./reinflection.ts";
import { taskSchema } from "./schema.ts";
import { resolveTranslation, type TranslationCell } from "./translation.ts";
import { type Path, validate } from "./validate.ts";
import type { Source } from "./yaml-file.ts";

const TASKS = {
  translation: {
    resolve: resolveTranslation,
    defaults: { segmentation: { method: "bpe" }, model: { kind: "subwords" } },
  },
  reinflection: { resolve: resolveReinflection, defaults: { model: { kind: "encoder-decoder" } } },
};

export interface Mention {
  where: string;
  inDataFolder: boolean;
  /** What to say if the file is missing, if it is not a corpus. */
  advice?: string;
}

/** Where the user keeps corpora, for experiment files that are shared between machines. */
function dataFolder(): string {
  return resolve(process.env.MORPHGRID_DATA || "data");
}

export type ResolvedCell = (TranslationCell | ReinflectionCell) & {
  /** Where the user named each file, by its absolute path. */
  mentions: Map<string, Mention>;
  /** The file or choice that gave a key its value. */
  originOf(key: Path): Source;
};

export interface CellFiles {
  /** The file and line of a key. */
  where(key: Path): string;
  /** The absolute path of a file that a key names. */
  locate(name: string, key: Path, advice?: string): string;
  /** Whether there is such a file. */
  exists(name: string, key: Path): boolean;
}

/** The layer that gave a key its value, or else the one that comes nearest to it. */
function originOf(layers: readonly Source[], path: Path): Source {
  for (let depth = path.length; depth > 0; depth--) {
    const layer = layers.findLast(({ value }) => valueAt(value, path.slice(0, depth)) !== undefined);
    if (layer) return layer;
  }
  return layers[layers.length - 1];
}

/**
 * Another method starts afresh, but segmentation settings that were given without a method are meant for whichever the
 * cell has. They are laid on again, and are an error where the method has no such setting.
 */
function forEveryMethod(layers: readonly Source[]): Pick<Source, "value">[] {
  const namesMethod = (one: unknown): boolean => typeof one === "string" || (isRecord(one) && "method" in one);
  const loose: Record<string, unknown>[] = [];
  return layers.flatMap((layer) => {
    const given = layer.value.segmentation;
    if (isRecord(given) && !["method", "source", "target"].some((key) => key in given)) loose.push(given);
    const sides = ["source", "target"].filter((side) => namesMethod(valueAt(given, [side])));
    const again = namesMethod(given)
      ? loose
      : loose.flatMap(({ joint: _, ...settings }) => sides.map((side) => ({ [side]: settings })));
    return again.length === 0 ? layer : [layer, ...again.map((segmentation) => ({ value: { segmentation } })), layer];
  });
}

/** Lays a cell's choices over the file, and that over its presets. */
export async function resolveCell(file: Source, choices: readonly Source[], presets: Presets): Promise<ResolvedCell> {
  const own = [file, ...choices];
  const extended = await presets.chain(own.findLast(({ value }) => "extends" in value) ?? file);
  const layers = [...extended, ...own];
  const where = (path: Path): string => originOf(layers, path).where(path);
  const given = { task: originOf(layers, ["task"]).value.task };
  const task = TASKS[validate(z.object({ task: taskSchema }), given, where).task ?? "translation"];
  const merged = [...extended, ...forEveryMethod(own)].reduce<unknown>(
    (base, { value: { extends: _, ...value } }) => mergeSettings(base, value),
    task.defaults,
  );

  const mentions = new Map<string, Mention>();
  const pathOf = (name: string, key: Path): string =>
    resolve(
      originOf(layers, key).folder(key),
      name.replace(/^~(?=\/)/, homedir).replace(/^\$MORPHGRID_DATA(?=\/)/, dataFolder),
    );
  const exists = (name: string, key: Path): boolean => existsSync(pathOf(name, key));
  function locate(name: string, key: Path, advice?: string): string {
    const [layer, path] = [originOf(layers, key), pathOf(name, key)];
    mentions.set(path, { where: layer.where(key), inDataFolder: name.startsWith("$MORPHGRID_DATA/"), advice });
    return path;
  }
  return {
    ...(await task.resolve(merged, { where, locate, exists })),
    mentions,
    originOf: (key) => originOf(layers, key),
  };
}
