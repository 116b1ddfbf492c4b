import { canonicalJson, mapValues, sha256 } from "@morphgrid/common";
import { direction, mapFiles } from "@morphgrid/corpora";
import { type Key, present } from "@morphgrid/pipeline";
import type { RunRecord } from "@morphgrid/store";
import {
  type CurriculumSettings,
  curriculumOf,
  NO_TAGGING,
  needsAnalyses,
  type TaggingSettings,
  tagLearning,
} from "@morphgrid/tagging";
import { type DecodingSettings, describeModel, TRANSLATORS, type TrainingJob } from "@morphgrid/trainer";
import type { Cell } from "../../config/load.ts";
import { ownMetrics } from "../../config/metrics.ts";
import type { TranslationCell } from "../../config/translation.ts";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import { planTags } from "../../data/plan-tags.ts";
import { planEvaluation, scoreSettingsOf, validationMetricOf } from "../../scoring/plan.ts";
import type { Planner } from "../../steps/planner.ts";
import { planGeneration } from "../stems/plan.ts";
import type { EncodeSettings } from "./encode.ts";
import type { SourceInputs } from "./translate.ts";

function tagsToEncode({ source, target, noise }: TaggingSettings): EncodeSettings["tags"] {
  if (source === "none" && target === "none") return undefined;
  return mapValues({ source, target }, (type) =>
    type === "none" ? undefined : { type, noise: type === "dummy" ? 0 : noise },
  );
}

/** Trains in rounds, each from where the last ended and with weights from its errors. The last has the role `train`. */
function planRounds(
  planner: Planner,
  label: string,
  job: TrainingJob,
  { rounds, strength, decoding }: CurriculumSettings & { decoding: DecodingSettings },
  { encode, ...reviewed }: SourceInputs & { encode: Key<"encode">; targetTags: Key<"annotate"> },
): { train: Key<"train"> } {
  const roles: Record<string, string> = {};
  let before: { previous?: Key<"train">; review?: Key<"review"> } = {};
  for (let index = 1; ; index++) {
    const name = `${label}, round ${index}`;
    const train = planner.add("train", name, { ...job, round: { index, of: rounds } }, { encode, ...before });
    if (index === rounds) return { ...roles, train };
    const review = planner.add("review", name, { decoding, strength }, { ...reviewed, train });
    Object.assign(roles, { [`round${index}`]: train, [`review${index}`]: review });
    before = { previous: train, review };
  }
}

/** The runs of a cell, whose steps go to the planner. */
export function planTranslation(planner: Planner, experiment: string, cell: Cell & TranslationCell): RunRecord[] {
  const { model, training, decoding, tagging: given = NO_TAGGING } = cell.settings;
  const kind = TRANSLATORS[model.kind];
  const tagging: TaggingSettings = kind.lemmas ? { ...given, target: "morphology" } : given;
  const languages = direction(cell.corpus);
  const { size } = cell.corpus;
  const corpusLabel = `${languages.source}→${languages.target}${size === "all" ? "" : ` (${size})`}`;
  const labels = Object.values(cell.labels);

  const corpus = planner.add("corpus", corpusLabel, (identify) => mapFiles(cell.corpus, (path) => identify(path)), {});
  const scoreSettings = scoreSettingsOf(cell);
  const copy = planner.add("score", `${corpusLabel}, copying the source`, scoreSettings, { corpus });

  const tags = mapValues(languages, (code, side) => planTags(planner, cell.annotation[side], corpus, side, code));
  const generation = cell.generation && planGeneration(planner, cell.generation, languages, corpus, tags);
  const learnt = generation?.represented ?? corpus;
  const words = { sourceWords: tags.source.words, targetWords: tags.target.words };
  const { applied, source, target } = planSegmenters(planner, cell.segmentation, languages, {
    corpus: learnt,
    ...words,
  });
  const encoded = mapValues(tags, (own, side) => (needsAnalyses(tagging[side]) ? own.annotate : own.words));
  const encode = planner.add(
    "encode",
    labels.join("/") || corpusLabel,
    { ...applied, tags: tagsToEncode(tagging), lemmas: kind.lemmas && true },
    {
      corpus: learnt,
      original: generation && corpus,
      source,
      target,
      sourceTags: encoded.source,
      targetTags: encoded.target,
    },
  );
  const job = {
    ...describeModel(model, kind),
    training,
    metric: validationMetricOf(cell),
    tagging: tagLearning(tagging),
  };
  const curriculum = curriculumOf(tagging);
  const annotated = { sourceTags: encoded.source, targetTags: tags.target.annotate };
  const review = curriculum && { ...curriculum, ...annotated };
  const recipe = sha256(
    canonicalJson({ encode, ...job, review, decoding, scoreSettings, generator: generation?.generator }),
  ).slice(0, 20);
  const taggers = { sourceTagger: tags.source.tagger, targetTagger: tags.target.tagger };
  const shared = {
    corpus,
    copy,
    ...taggers,
    ...annotated,
    ...generation,
    sourceSegmenter: source,
    targetSegmenter: target,
    encode,
  };
  const targetTags = tags.target.words ? undefined : tags.target.annotate;
  const evaluate = planEvaluation(planner, cell, { corpus, targetTags, segmenter: target, applied: applied.target });

  return cell.seeds.map((seed) => {
    const label = [...labels, `seed${seed}`].join("/");
    const { sourceTags, targetTags: reviewed } = annotated;
    const trained =
      curriculum && reviewed
        ? planRounds(
            planner,
            label,
            { ...job, seed },
            { ...curriculum, decoding },
            { encode, corpus, sourceTags, targetTags: reviewed },
          )
        : { train: planner.add("train", label, { ...job, seed }, { encode }) };
    const draft = planner.add(
      "translate",
      label,
      { ...decoding, switchFeatures: model.kind === "latent" || undefined },
      {
        corpus,
        train: trained.train,
        sourceTags: encoded.source,
      },
    );
    const translate = generation
      ? planner.add(
          "generate",
          label,
          {},
          { corpus, translate: draft, generator: generation.generator, sourceTags: generation.generatorTags },
        )
      : draft;
    return {
      name: `${experiment}/${label}`,
      cell: cell.labels,
      seed,
      settings: { ...cell.settings, seed },
      recipe,
      metrics: ownMetrics(cell),
      steps: present({ ...shared, ...trained, draft: generation && draft, translate, ...evaluate(label, translate) }),
    };
  });
}
