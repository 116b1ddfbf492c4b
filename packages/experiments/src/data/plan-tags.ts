import { baseLanguage, type FileRef, type Side } from "@morphgrid/corpora";
import type { Identify, Key } from "@morphgrid/pipeline";
import { type AnnotationSettings, mapAnnotationFiles } from "@morphgrid/tagging";
import { type Planner, VOIKKO } from "../steps/planner.ts";
import type { OutputKey, TagsKey } from "../steps/step.ts";
import type { AnnotateSettings } from "./annotate.ts";
import { type PlannedSet, planExcerpt } from "./plan.ts";
import type { TagSetSettings } from "./tag-set.ts";
import type { TaggerStepSettings } from "./tagger.ts";

export interface PlannedTags {
  /** Whether tagging new text takes the worker. */
  byTagger?: true;
  /** Whether it is CoNLL-U, whose words replace ours, and which says nothing of other text. */
  supplied?: true;
  tagger?: Key<"tagger">;
  annotate: Key<"annotate">;
  /** The tagged training and dev text. Supplied files cover the test sets too, so there it goes by its content. */
  text: TagsKey;
  ofSources(set: PlannedSet): Key<"tag">;
  /** Of a system's output or, without one, of the references. */
  ofTargets(set: PlannedSet, output?: { label: string; key: OutputKey }): Key<"lemmatise">;
}

/** The steps that tag one side of a corpus. A tagger is shared by every corpus of its language. */
export function planTags(
  planner: Planner,
  settings: AnnotationSettings,
  corpus: Key<"data" | "mix">,
  side: Side,
  code: string,
): PlannedTags {
  const language = baseLanguage(code);
  const identified = (identify: Identify): AnnotationSettings => mapAnnotationFiles(settings, (path) => identify(path));
  const tagger =
    "treebank" in settings
      ? planner.add(
          "tagger",
          `for ${code}`,
          (identify) => ({ ...identified(identify), language }) as TaggerStepSettings,
          {},
        )
      : undefined;
  const from = tagger ? "tagger" : (Object.keys(settings)[0] as AnnotateSettings["from"]);
  const filesOf = (identify: Identify): FileRef[] =>
    (tagger ? [] : Object.values(identified(identify)).flat()).filter((file) => file !== true) as FileRef[];
  const voikko = from === "voikko" ? planner.hashes.get(VOIKKO) : undefined;
  const annotate = planner.add(
    "annotate",
    code,
    (identify) => ({ side, language, from, files: filesOf(identify), voikko }),
    {
      corpus,
      tagger,
    },
  );
  const [byTagger, supplied] = [from === "tagger" || undefined, from === "conllu" || undefined];
  const tags = supplied ? undefined : annotate;
  const onSet =
    ({ name }: PlannedSet) =>
    (identify: Identify): TagSetSettings => ({
      set: name,
      side,
      byTagger,
      supplied: supplied && { files: filesOf(identify), language },
    });
  return {
    byTagger,
    supplied,
    tagger,
    annotate,
    text: supplied || from === "analyses" ? planExcerpt(planner, "tags", code, annotate, /\.jsonl$/) : annotate,
    ofSources: (set) =>
      planner.add("tag", `the ${code} sources of ${set.name}`, onSet(set), { text: set.sources, tags }),
    ofTargets: (set, output) =>
      planner.add("lemmatise", output?.label ?? `the ${code} references of ${set.name}`, onSet(set), {
        text: output ? undefined : set.testset,
        translate: output?.key,
        tags,
      }),
  };
}
