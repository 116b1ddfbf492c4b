import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { direction } from "@morphgrid/corpora";
import type { Identify, Key } from "@morphgrid/pipeline";
import type { MethodSettings, SegmentationSettings } from "@morphgrid/segmentation";
import { curriculumOf, NO_TAGGING } from "@morphgrid/tagging";
import { ensureLibraries, type TrainingJob } from "@morphgrid/trainer";
import { z } from "zod";
import { planSegmenters } from "../../data/plan-segmenters.ts";
import { validationMetricOf } from "../../scoring/plan.ts";
import { defineSystem } from "../system.ts";
import { planRounds, TRANSLATOR_KINDS } from "../translator/plan.ts";
import { openTranslator } from "../translator/use.ts";
import { adapt } from "./adapt.ts";
import { FETCHING, fetchModel, type ModelFacts, type NamedModel } from "./fetch.ts";
import { askFor } from "./languages.ts";

const MODEL_FILES = /\.(json|model|spm|safetensors)$|^pytorch_model.*\.bin$/;
const UNFETCHED: ModelFacts = { family: "", revision: null, parameters: 0, languages: [] };

const settings = z.strictObject({
  pretrained: z.string().min(1).describe("A model's name on the Hugging Face hub, or its folder"),
  revision: z.string().describe("A branch, tag or commit. By default, the newest when it is first fetched").optional(),
  fineTune: z.enum(["full", "lora", "none"]).default("full"),
  rank: z.int().positive().max(512).default(16).describe("Of LoRA"),
  learningRate: z.number().positive().optional().describe("AdamW's peak rate, in place of training.learningRate"),
  vocabulary: z
    .enum(["keep", "characters", "extend"])
    .optional()
    .describe(
      "What to add: nothing, the characters that the tokenizer lacks (the default), or the pieces of the cell's segmenter",
    ),
  codes: z
    .strictObject({ source: z.string(), target: z.string() })
    .partial()
    .describe("The model's codes for the languages")
    .optional(),
  prefix: z
    .string()
    .describe('Put before each source. For T5, by default "translate English to German: " or the like')
    .optional(),
});

/** T5 was trained with larger rates than the others, and adapters start from nothing. */
function usualRate(family: string, isLora: boolean): number {
  return (family.endsWith("t5") ? 5e-4 : 1e-4) * (isLora ? 3 : 1);
}

function targetSideOf(segmentation: SegmentationSettings): MethodSettings {
  if (!("method" in segmentation)) return segmentation.target;
  const { joint: _, ...side } = segmentation;
  return side;
}

/** A model from transformers, as it was published or fine-tuned. */
export const pretrained = defineSystem({
  kinds: { ...TRANSLATOR_KINDS, fetchModel, adapt },
  settings: settings as z.ZodType<z.infer<typeof settings> & { files?: string[] }>,
  reads: ["segmentation", "tagging", "training", "decoding"],
  exports: true,
  resolve(given, { exists, locate, refuse }) {
    if (given.fineTune === "none" && (given.vocabulary ?? "keep") !== "keep")
      throw refuse(["vocabulary"], "adds tokens that only fine-tuning can teach. Leave it out, or set fineTune.");
    const config = join(given.pretrained, "config.json");
    const isFolder = exists(config, ["pretrained"]) || /^[./~$]/.test(given.pretrained);
    if (isFolder && !exists(config, ["pretrained"])) throw refuse(["pretrained"], "is no folder with a config.json.");
    const names = isFolder
      ? readdirSync(dirname(locate(config, ["pretrained"]))).filter((name) => MODEL_FILES.test(name))
      : undefined;
    const files = names?.sort().map((name) => locate(join(given.pretrained, name), ["pretrained"]));
    return { settings: { ...given, files }, runs: given.fineTune === "none" ? 1 : undefined };
  },
  plan(planner, { cell, name, data, targetTags, settings: own }) {
    const { training, decoding, tagging = NO_TAGGING } = cell.settings;
    const trains = own.fineTune !== "none";
    const label = own.files ? basename(own.pretrained) : own.pretrained;
    const modelOf = (identify: Identify, revision = own.revision): NamedModel =>
      own.files
        ? { files: own.files.map((path) => identify(path, ` ${basename(path)}`)) }
        : { name: own.pretrained, revision };
    const fetched = planner.add("fetchModel", label, (identify) => ({ model: modelOf(identify) }), {});
    const [manifest] = planner.consult(FETCHING, [fetched]) ?? [];
    const facts = { ...UNFETCHED, ...manifest?.facts };
    const languages = direction(cell.corpus);
    const vocabulary = own.vocabulary ?? (trains ? "characters" : "keep");
    const cut =
      vocabulary === "extend"
        ? planSegmenters(planner, { target: targetSideOf(cell.segmentation) }, languages, { corpus: data })
        : undefined;
    const encode = planner.assuming(manifest, () =>
      planner.add(
        "adapt",
        name,
        (identify) => ({
          model: modelOf(identify, facts.revision ?? undefined),
          parameters: facts.parameters,
          ...askFor(facts, { name: label, languages, codes: manifest && own.codes, prefix: own.prefix, trains }),
          vocabulary,
          applied: cut?.applied.target,
          untuned: trains ? undefined : true,
        }),
        { corpus: data, segmenter: cut?.target },
      ),
    );
    const rank = own.fineTune === "lora" ? own.rank : undefined;
    const learningRate = own.learningRate ?? usualRate(facts.family, rank !== undefined);
    const job = {
      task: "trainPretrained",
      model: {},
      variant: { kind: "pretrained", rank },
      training: { ...training, optimizer: "adamw", weightDecay: 0, learningRate },
      metric: validationMetricOf(cell),
    } as unknown as Omit<TrainingJob, "seed">;
    const curriculum = trains && targetTags ? curriculumOf(tagging) : undefined;
    const reviewed = curriculum && targetTags && { corpus: data, targetTags: targetTags.annotate };
    return {
      steps: { fetched, targetSegmenter: cut?.target, encode },
      recipe: { encode, decoding, ...(trains && { ...job, curriculum, reviewed }) },
      segmenter: cut && { key: cut.target, applied: cut.applied.target },
      pausable: trains && !curriculum && training.schedule !== "linear",
      train(seed, run, pause): { train: Key<"train" | "adapt"> } {
        if (!trains) return { train: encode };
        if (curriculum && reviewed)
          return planRounds(planner, run, { ...job, seed }, { ...curriculum, decoding }, { encode, ...reviewed });
        return { train: planner.add("train", run, { ...job, seed, pause }, { encode }) };
      },
      prepare:
        ({ name: set, sources, spelling }) =>
        ({ train }, run) => ({
          translate: planner.add("translate", run.label, { ...decoding, set, spelling }, { sources, train }),
        }),
    };
  },
  async open(request) {
    await ensureLibraries("pretrained", request.say);
    return openTranslator(request);
  },
});
