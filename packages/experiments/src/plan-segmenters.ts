import { basename } from "node:path";
import { mapValues } from "@morphgrid/common";
import { baseLanguage, type Languages, type Side } from "@morphgrid/corpora";
import {
  applySettings,
  learnSettings,
  METHODS,
  type MethodSettings,
  mapSettingFiles,
  type SegmentationSettings,
} from "@morphgrid/segmentation";
import type { SegmenterStepSettings } from "./steps/segmenter.ts";

type AddSegmenter = (label: string, settings: SegmenterStepSettings, paths: Record<string, string>) => string;

/** The key of each side's segmenter step, and how each is applied. */
export function planSegmenters(
  segmentation: SegmentationSettings,
  languages: Languages,
  hashes: ReadonlyMap<string, string>,
  addStep: AddSegmenter,
): Record<Side, string> & { applied: Record<Side, Record<string, unknown>> } {
  function add(settings: MethodSettings, sides: Side[], other?: Side): string {
    const paths: Record<string, string> = {};
    const own = learnSettings(settings, baseLanguage(languages[sides[sides.length - 1]]));
    const learn = mapSettingFiles(own, (path, { inList }) => {
      // A command finds the files of its list by their names.
      const identity = inList ? `${hashes.get(path)} ${basename(path)}` : (hashes.get(path) as string);
      paths[identity] = path;
      return identity;
    });
    return addStep(
      [learn.method, learn.merges ?? learn.pieces].filter(Boolean).join(" "),
      { sides, learn, other },
      paths,
    );
  }

  const bySide = "method" in segmentation ? { source: segmentation, target: segmentation } : segmentation;
  const applied = mapValues(bySide, (settings) => applySettings(settings));
  if (!("method" in segmentation) || segmentation.joint === false) {
    return { applied, ...mapValues(bySide, (settings, side) => add(settings, [side])) };
  }
  const { method, language = languages.target } = segmentation;
  const isSource = baseLanguage(String(language)) !== baseLanguage(languages.target);
  const key = METHODS[method].oneLanguage
    ? add(segmentation, [isSource ? "source" : "target"], isSource ? "target" : "source")
    : add(segmentation, ["source", "target"]);
  return { applied, source: key, target: key };
}
