import { z } from "zod";
import { bleu } from "./bleu.ts";
import { chrf } from "./chrf.ts";
import { accuracy, f1, precision, recall } from "./exact.ts";
import type { Metric, Scale } from "./metric.ts";
import { ter } from "./ter.ts";
import { TOKENIZER_NAMES } from "./tokenizers.ts";

/** Every translation is scored by these. */
export const METRICS = { bleu, chrf: chrf(0), "chrf++": chrf(2) } satisfies Record<string, Metric>;
export type MetricName = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as MetricName[];

const ofLemmas = Object.entries(METRICS).map(([name, metric]) => [
  `lemma-${name}`,
  { ...metric, label: `Lemma ${metric.label}` },
]);

/** The metrics of outputs other than translations, by what is scored. */
const OTHER_METRICS: Record<string, Record<string, Metric>> = {
  lemmas: Object.fromEntries(ofLemmas),
  forms: { accuracy },
  attributes: { precision, recall, f1 },
};

export function metricsAbout(output: string): string[] {
  return Object.keys(OTHER_METRICS[output] ?? {});
}

/** What a metric scores, unless that is a translation. */
export function outputScoredBy(name: string): string | undefined {
  return Object.keys(OTHER_METRICS).find((output) => Object.hasOwn(OTHER_METRICS[output], name));
}

/** Any metric but a user's command. */
export function knownMetric(name: string): Metric | undefined {
  return OTHER_METRICS[outputScoredBy(name) ?? ""]?.[name] ?? builtInMetric(name);
}

export const BUILT_IN_HELP = "bleu, chrf, chrf++, ter, or chrF with another β, such as chrf3 or chrf0.5++";
/** In the signature of a command's scores. */
export const LOWER_IS_BETTER = "better:lower";

export function builtInMetric(name: string): Metric | undefined {
  if (Object.hasOwn(METRICS, name)) return METRICS[name as MetricName];
  if (name === "ter") return ter;
  const [, beta, pluses] = /^chrf(\d{1,3}(?:\.\d{1,3})?)(\+{0,2})$/.exec(name) ?? [];
  return Number(beta) > 0 ? chrf(pluses.length, Number(beta)) : undefined;
}

/** How to read recorded counts. Those of a command are its score and 1. */
export function scaleOf(name: string, signature = ""): Scale {
  return (
    knownMetric(name) ?? {
      label: name,
      lowerIsBetter: signature.includes(LOWER_IS_BETTER),
      score: (totals) => totals[0] / totals[1],
    }
  );
}

/** A run's scores stand beside these in its results. */
const TAKEN = ["run", "cell", "seed", "status", "detail", "shortfalls", "signatures", "parameters"];

const metricName = z.string().toLowerCase();

const commandSchema = z.strictObject({
  command: z
    .string()
    .min(1)
    .describe("Reads the files source, hypothesis and reference, and prints a score for each line"),
  files: z.array(z.string().min(1)).default([]).describe("What the command needs, such as its script"),
  lowerIsBetter: z.boolean().default(false),
});

export type MetricCommand = z.infer<typeof commandSchema>;

export const marginSchema = z
  .number()
  .positive()
  .optional()
  .describe("The largest difference that counts as equivalent: 1 point by default, and none for a command's metric");

export const scoringSchema = z
  .strictObject({
    metric: metricName
      .default("chrf++")
      .describe(`The metric that decides verdicts: ${BUILT_IN_HELP}; or one of commands`),
    margin: marginSchema,
    tokenize: z.enum(TOKENIZER_NAMES).describe("BLEU's tokeniser; by default it suits the target language").optional(),
    more: z.array(metricName).describe("Further metrics, such as ter and chrf3").optional(),
    commands: z.record(z.string(), commandSchema).describe("Metrics of your own, by name").optional(),
  })
  .superRefine(({ metric, more = [], commands = {} }, context) => {
    for (const name of Object.keys(commands).filter(
      (one) => knownMetric(one) || TAKEN.includes(one) || !/^[a-z][a-z0-9_-]{0,39}$/.test(one),
    ))
      context.addIssue({
        code: "custom",
        path: ["commands", name],
        message: "must be a new name, in small letters and digits",
      });
    for (const [key, names] of Object.entries({ metric: [metric], more })) {
      const unknown = names.find(
        (name) => !builtInMetric(name) && outputScoredBy(name) !== "lemmas" && !Object.hasOwn(commands, name),
      );
      if (unknown !== undefined)
        context.addIssue({ code: "custom", path: [key], message: `must be ${BUILT_IN_HELP}, not "${unknown}"` });
    }
  });

/** The metrics that an experiment asks for beyond those of every run. */
export function furtherMetrics({ metric, more = [], commands = {} }: z.infer<typeof scoringSchema>): string[] {
  return [...new Set([metric, ...more, ...Object.keys(commands)])].filter(
    (name) => !Object.hasOwn(METRICS, name) && !outputScoredBy(name),
  );
}
