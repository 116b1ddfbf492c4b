import { canonicalJson, mapValues, sha256 } from "@morphgrid/common";
import { direction, mapFiles } from "@morphgrid/corpora";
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
import type { Cell } from "./file/load.ts";
import { ownMetrics } from "./file/metrics.ts";
import type { TranslationCell } from "./file/translation.ts";
import { planEvaluation, scoreSettingsOf, validationMetricOf } from "./plan-evaluation.ts";
import { planGeneration } from "./plan-generation.ts";
import { planSegmenters } from "./plan-segmenters.ts";
import { planTags } from "./plan-tags.ts";
import { type Planner, present, type Roles } from "./planner.ts";
import type { EncodeSettings } from "./steps/encode.ts";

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
  { encode, ...reviewed }: Roles,
): Record<string, string> {
  const roles: Record<string, string> = {};
  for (let index = 1; index <= rounds; index++) {
    const name = `${label}, round ${index}`;
    const inputs = { encode, previous: roles[`round${index - 1}`], review: roles[`review${index - 1}`] };
    const train = planner.add("train", name, { ...job, round: { index, of: rounds } }, inputs);
    roles[index < rounds ? `round${index}` : "train"] = train;
    if (index < rounds)
      roles[`review${index}`] = planner.add("review", name, { decoding, strength }, { ...reviewed, train });
  }
  return roles;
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
    const trained = curriculum
      ? planRounds(planner, label, { ...job, seed }, { ...curriculum, decoding }, { encode, corpus, ...annotated })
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
