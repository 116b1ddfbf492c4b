import { z } from "zod";

const label = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const FIGURE_KINDS = [
  "scores",
  "differences",
  "size",
  "curves",
  "volt",
  "errors",
  "length",
  "frequency",
  "synthesis",
  "fusion",
  "lemmas",
  "attributes",
] as const;

/** A figure as an experiment declares it. The record keeps these, so that an export can be drawn by itself. */
export const figureSchema = z.strictObject({
  kind: z.enum(FIGURE_KINDS),
  name: z
    .string()
    .regex(/^\w[\w+-]{0,79}$/, "must be a plain file name, without an ending")
    .optional()
    .describe("Of its files. By default, its kind"),
  title: z.string().max(200).optional(),
  metric: z.string().toLowerCase().optional().describe("By default, the experiment's"),
  only: z
    .record(z.string(), z.union([label.transform((one) => [one]), z.array(label).min(1)]))
    .optional()
    .describe("The labels to draw, by axis"),
  series: z.string().optional().describe("For scores: the axis that gets colours. By default, the baseline's"),
  x: z.enum(["epoch", "time"]).optional().describe("For curves"),
  y: z.enum(["score", "loss"]).optional().describe("For curves: the dev score, by default, or the dev loss"),
  lines: z
    .enum(["cells", "frequency", "pos"])
    .optional()
    .describe("For synthesis and fusion: what each line stands for"),
  colour: z.enum(["lemma", "pos"]).optional().describe("For lemmas"),
  width: z.number().min(5).max(60).optional().describe("In centimetres; 16 by default"),
});

export type FigureSettings = z.infer<typeof figureSchema>;

export function figureName({ name, kind, x, y }: FigureSettings): string {
  return name ?? `${kind}${y === "loss" ? "-loss" : ""}${x === "time" ? "-time" : ""}`;
}
