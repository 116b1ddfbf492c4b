import { homedir } from "node:os";
import { resolve } from "node:path";
import { InputError, mapValues } from "@morphgrid/common";
import { baseLanguage, type CorpusSettings, direction, mapFiles, type Side } from "@morphgrid/corpora";
import type { MetricCommand } from "@morphgrid/evaluation";
import { mapSegmentationFiles, type SegmentationSettings } from "@morphgrid/segmentation";
import type { AnnotationSettings } from "@morphgrid/tagging";
import { type AnalysisSettings, resolveAnalysis } from "./analysis.ts";
import { resolveAnnotation } from "./annotation.ts";
import { mergeSettings, valueAt } from "./merge.ts";
import type { Presets } from "./presets.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { type Path, validate } from "./validate.ts";
import type { Source } from "./yaml-file.ts";

const DEFAULTS = { segmentation: { method: "bpe" } };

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

export interface ResolvedCell {
  /** With file names as the user wrote them. */
  settings: Settings;
  /** With absolute paths. */
  corpus: CorpusSettings;
  segmentation: SegmentationSettings;
  annotation: Record<Side, AnnotationSettings | undefined>;
  analysis: AnalysisSettings;
  commands: Record<string, MetricCommand | undefined>;
  /** Where the user named each of those files. */
  mentions: Map<string, Mention>;
}

/** The layer that gave a key its value, or else the one that comes nearest to it. */
function originOf(layers: readonly Source[], path: Path): Source {
  for (let depth = path.length; depth > 0; depth--) {
    const layer = layers.findLast(({ value }) => valueAt(value, path.slice(0, depth)) !== undefined);
    if (layer) return layer;
  }
  return layers[layers.length - 1];
}

/** Lays a cell's choices over the file, and that over its presets. */
export async function resolveCell(file: Source, choices: readonly Source[], presets: Presets): Promise<ResolvedCell> {
  const own = [file, ...choices];
  const layers = [...(await presets.chain(own.findLast(({ value }) => "extends" in value) ?? file)), ...own];
  const merged = layers.reduce<unknown>(
    (base, { value: { extends: _, ...value } }) => mergeSettings(base, value),
    DEFAULTS,
  );
  const where = (path: Path): string => originOf(layers, path).where(path);
  const settings = validate(settingsSchema, merged, where);

  const { language } = settings.segmentation as { language?: string };
  if (
    language &&
    ![settings.corpus.source, settings.corpus.target].map(baseLanguage).includes(baseLanguage(language))
  ) {
    const key = ["segmentation", "language"];
    throw new InputError(`${where(key)}: the language "${language}" is neither of the corpus's.`);
  }

  const mentions = new Map<string, Mention>();
  function locate(name: string, key: Path, advice?: string): string {
    const layer = originOf(layers, key);
    const expanded = name.replace(/^~(?=\/)/, homedir).replace(/^\$MORPHGRID_DATA(?=\/)/, dataFolder);
    const path = resolve(layer.folder(key), expanded);
    mentions.set(path, { where: layer.where(key), inDataFolder: name.startsWith("$MORPHGRID_DATA/"), advice });
    return path;
  }
  const corpus = mapFiles(settings.corpus, (name, key) => locate(name, ["corpus", ...key]));
  const segmentation = mapSegmentationFiles(settings.segmentation, (name, { path, advice }) =>
    locate(name, ["segmentation", ...path], advice),
  );
  const annotation = resolveAnnotation(settings, where, locate);
  const target = { language: direction(corpus).target, annotation: annotation.target };
  const analysis = await resolveAnalysis(settings.analysis, target, where, locate);
  const commands = mapValues(settings.scoring.commands ?? {}, (command, metric) => ({
    ...command,
    files: command.files.map((name) => locate(name, ["scoring", "commands", metric, "files"])),
  }));
  return { settings, corpus, segmentation, annotation, analysis, commands, mentions };
}
