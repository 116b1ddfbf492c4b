import { basename } from "node:path";
import { mapValues } from "@morphgrid/common";
import { baseLanguage, type Languages, type Side } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { applySettings, learnSettings, METHODS, type MethodSettings, mapSettingFiles } from "@morphgrid/segmentation";
import { identifyPrograms, type Planner } from "../steps/planner.ts";
import type { SegmenterInputs } from "./segmenter.ts";

/** The key of each side's segmenter step, and how each is applied. `inputs` are the corpus and any supplied words. */
export function planSegmenters<S extends Side = Side>(
  planner: Planner,
  segmentation: MethodSettings | Record<S, MethodSettings>,
  languages: Languages,
  inputs: SegmenterInputs,
): Record<S, Key<"segmenter">> & { applied: Record<S, Record<string, unknown>> } {
  function add(settings: MethodSettings, sides: Side[], other?: Side): Key<"segmenter"> {
    const own = learnSettings(settings, baseLanguage(languages[sides[sides.length - 1]]));
    const name = [own.method, own.merges ?? own.pieces].filter(Boolean).join(" ");
    return planner.add(
      "segmenter",
      `${name} for ${sides.map((side) => languages[side]).join("→")}`,
      (identify) => {
        // A command finds the files of its list by their names.
        const learn = mapSettingFiles(own, (path, { inList }) => identify(path, inList ? ` ${basename(path)}` : ""));
        return { sides, learn, other, programs: identifyPrograms(planner, identify, own.learn, own.apply) };
      },
      inputs,
    );
  }

  const both = "method" in segmentation ? segmentation : undefined;
  const bySide = (both ? { source: both, target: both } : segmentation) as Record<S, MethodSettings>;
  const applied = mapValues(bySide, (settings) => applySettings(settings));
  if (!both || both.joint === false)
    return { applied, ...mapValues(bySide, (settings, side) => add(settings, [side])) };
  const { method, language = languages.target } = both;
  const isSource = baseLanguage(String(language)) !== baseLanguage(languages.target);
  const key = METHODS[method].oneLanguage
    ? add(both, [isSource ? "source" : "target"], isSource ? "target" : "source")
    : add(both, ["source", "target"]);
  return { applied, ...mapValues(bySide, () => key) };
}
