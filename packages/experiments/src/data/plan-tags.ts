import { baseLanguage, type FileRef, type Side } from "@morphgrid/corpora";
import type { Key } from "@morphgrid/pipeline";
import { type AnnotationSettings, mapAnnotationFiles } from "@morphgrid/tagging";
import { type Planner, VOIKKO } from "../steps/planner.ts";
import type { AnnotateSettings } from "./annotate.ts";
import type { TaggerStepSettings } from "./tagger.ts";

export interface PlannedTags {
  /** Whether tagging new text takes the worker. */
  byTagger?: true;
  tagger?: Key<"tagger">;
  annotate?: Key<"annotate">;
  /** The annotate step again, if its words replace ours. */
  words?: Key<"annotate">;
}

/** The steps that tag one side of a corpus. A tagger is shared by every corpus of its language. */
export function planTags(
  planner: Planner,
  settings: AnnotationSettings | undefined,
  corpus: Key<"corpus">,
  side: Side,
  code: string,
): PlannedTags {
  if (!settings) return {};
  const language = baseLanguage(code);
  if ("treebank" in settings) {
    const tagger = planner.add(
      "tagger",
      `for ${code}`,
      (identify) => ({ ...mapAnnotationFiles(settings, (path) => identify(path)), language }) as TaggerStepSettings,
      {},
    );
    return {
      byTagger: true,
      tagger,
      annotate: planner.add("annotate", code, { side, language, from: "tagger", files: [] }, { corpus, tagger }),
    };
  }
  const from = Object.keys(settings)[0] as AnnotateSettings["from"];
  const annotate = planner.add(
    "annotate",
    code,
    (identify) => {
      const files = Object.values(mapAnnotationFiles(settings, (path) => identify(path)))
        .flat()
        .filter((file) => file !== true) as FileRef[];
      return { side, language, from, files, voikko: from === "voikko" ? planner.hashes.get(VOIKKO) : undefined };
    },
    { corpus },
  );
  return { annotate, byTagger: from === "tagger" || undefined, words: from === "conllu" ? annotate : undefined };
}
