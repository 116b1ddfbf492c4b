import type { Versioned } from "@morphgrid/common";
import { z } from "zod";

const count = z.int().positive();
/** `auto` is higher for a smaller corpus. */
const rate = z.union([z.number().min(0).lt(1), z.literal("auto")]);

// Sizes have no defaults here: they only make sense together, so the presets hold them.
const sizesSchema = z.strictObject({
  architecture: z.enum(["transformer", "recurrent"]).optional().describe("transformer by default"),
  encoderLayers: count,
  decoderLayers: count,
  width: count.describe("Size of embeddings and hidden states"),
  feedForward: count.describe("Inner size of the feed-forward layers"),
  heads: count,
  dropout: rate.describe("On embeddings and on the output of every sublayer"),
  wordDropout: rate.optional().describe("The share of the decoder's inputs that training blanks"),
  activation: z.enum(["relu", "swiglu"]).optional().describe("Of a Transformer's feed-forward layers"),
  rotary: z.boolean().optional().describe("Rotary positions in a Transformer's self-attention, after its first layer"),
  fixNorm: z.boolean().optional().describe("Keep all embeddings at one length"),
});

export type ModelSizes = z.infer<typeof sizesSchema>;

/** The sizes, a kind, and that kind's own settings. */
export type ModelSettings = ModelSizes & { kind: string } & Record<string, unknown>;

export interface ModelKind extends Versioned {
  description: string;
  /** Its own settings. A kind that has none is the worker's plain translator; any other has a class there. */
  settings?: z.ZodRawShape;
}

export interface TranslatorKind extends ModelKind {
  /** Whether it writes characters, whatever segments the source. */
  spells?: true;
  /** Whether `tagging.target` applies to it. */
  takesTags?: true;
  /** Whether it writes lemmas: in place of the forms, or on the way to them. */
  lemmas?: "only" | "too";
}

export interface WordModelKind extends ModelKind {
  /** What it can tell of a word. */
  outputs(settings: ModelSettings): ("forms" | "attributes" | "places")[];
}

const hierarchical = { spellingWidth: count.optional().describe("Of the character GRU; by default 1.5 × width") };
const lemmaWidth = count.default(100).describe("Size of the Gaussian lemma vector");
const inflecting = {
  labelled: z.number().min(0.01).max(1).default(1).describe("The share of sentences whose lemmas and tags are given"),
  wordWidth: count.multipleOf(2).optional().describe("Of the inflector and the posterior; by default half the width"),
};

/** The values of `model.kind` in translation. */
export const TRANSLATORS: Record<string, TranslatorKind> = {
  subwords: { description: "writes the segmenter's pieces", takesTags: true },
  characters: { description: "writes characters, one after another", spells: true, takesTags: true },
  hierarchical: { description: "attends once a word, and spells it", spells: true, settings: hierarchical },
  latent: {
    description: "spells each word from a latent lemma and features",
    spells: true,
    settings: {
      ...hierarchical,
      lemmaWidth,
      features: count.max(256).default(10).describe("HardKuma features of a word"),
      discreteness: z.number().nonnegative().default(0.05).describe("The cost of a feature between 0 and 1"),
    },
  },
  lemmas: { description: "writes a tag and a lemma for each word", spells: true, lemmas: "only" },
  "wake-sleep": {
    description: "inflects those, and learns by wake-sleep",
    spells: true,
    lemmas: "too",
    settings: inflecting,
  },
  vae: { description: "inflects those, and learns as a VAE", spells: true, lemmas: "too", settings: inflecting },
};

const classifier = z.enum(["made", "independent"]).default("made").describe("Whether attributes see those before them");

/** The values of `model.kind` in reinflection. */
export const WORD_MODELS: Record<string, WordModelKind> = {
  "encoder-decoder": {
    description: "translates a form and attributes into a form",
    settings: {},
    outputs: () => ["forms"],
  },
  classifier: {
    description: "tells a form's attributes",
    settings: { distribution: z.enum(["bernoulli", "hardkuma", "concrete"]).default("bernoulli"), classifier },
    outputs: () => ["attributes"],
  },
  vae: {
    description: "writes a form from a latent lemma and attributes",
    settings: {
      distribution: z.enum(["hardkuma", "concrete"]).default("hardkuma").describe("Of the attributes"),
      classifier,
      lemmaWidth,
      lemmaFrom: z.enum(["source", "target"]).default("source").describe("With target, it only tells attributes"),
      constraint: z.enum(["rate", "annealing"]).default("rate").describe("What keeps the posterior from collapsing"),
      rate: z.number().positive().default(60).describe("The least KL divergence of a lemma, in nats"),
      klWeight: z.number().positive().default(0.05).describe("Where annealing ends"),
      unlabelled: z.int().nonnegative().default(0).describe("How many examples to take from corpus.unlabelled"),
    },
    outputs: ({ lemmaFrom }) => [...(lemmaFrom === "source" ? (["forms"] as const) : []), "attributes", "places"],
  },
};

export function modelSchemaOf(kinds: Record<string, ModelKind>): z.ZodType<ModelSettings> {
  const [first, ...others] = Object.entries(kinds).map(([name, { description, settings }]) =>
    sizesSchema
      .extend({ kind: z.literal(name).describe(description), ...settings })
      .refine(({ width, heads }) => width % (2 * heads) === 0, {
        path: ["width"],
        message: "must be a multiple of twice model.heads",
      }),
  );
  return z.discriminatedUnion("kind", [first, ...others]);
}

/** What a job says of a model. */
export interface ModelDescription {
  model: ModelSizes;
  variant?: { kind: string };
}

/** Whether a job's updates can run as CUDA graphs, as its model's `capturable` says in the worker. */
export function isCapturable({ task, model, variant }: { task: string } & Partial<ModelDescription>): boolean {
  const flat = task === "train" ? !variant : task === "trainInflector" && variant?.kind === "encoder-decoder";
  return flat && model?.architecture !== "recurrent";
}

/** Only what decides the model, so that cells which spell it differently share their training. */
export function describeModel(settings: ModelSettings, kind: ModelKind): ModelDescription {
  const { architecture, encoderLayers, decoderLayers, width, feedForward, heads, dropout, ...rest } = settings;
  const { wordDropout = 0, activation = "relu", rotary = false, fixNorm = false, ...variant } = rest;
  const shared = { encoderLayers, decoderLayers, width, heads, dropout, wordDropout, fixNorm };
  const own = architecture === "recurrent" ? { architecture, feedForward: 0 } : { feedForward, activation, rotary };
  return { model: { ...shared, ...own }, variant: kind.settings && variant };
}
