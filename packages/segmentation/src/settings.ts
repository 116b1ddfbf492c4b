import { z } from "zod";
import { METHODS, type MethodSettings, mapSettingFiles } from "./methods.ts";

function methodSchema(forBothSides: boolean): z.ZodType<MethodSettings> {
  const joint = z.boolean().default(true).describe("Learn one model from both languages");
  const [first, ...others] = Object.entries(METHODS).map(([name, method]) => {
    const { language, ...shape } = method.learnSettings.shape;
    return z
      .strictObject({
        method: z.literal(name).describe(method.description),
        ...shape,
        // The corpus says which language a side is in.
        ...(language && { language: z.string().optional().describe("By default, the corpus's") }),
        ...method.applySettings.shape,
        ...(forBothSides && !method.oneLanguage && { joint }),
      })
      .superRefine((settings, context) => {
        const fault = method.faultIn?.(settings);
        if (fault) context.addIssue(`the ${name} method ${fault.replace(/\.$/, "")}`);
      });
  });
  return z.discriminatedUnion("method", [first, ...others]) as z.ZodType as z.ZodType<MethodSettings>;
}

export const oneSideSchema = methodSchema(false);

export const segmentationSchema = z.union([
  methodSchema(true),
  z.strictObject({ source: oneSideSchema, target: oneSideSchema }),
]);

export type SegmentationSettings = z.infer<typeof segmentationSchema>;

/** `mapSettingFiles` for both sides. `path` leads to the setting. */
export function mapSegmentationFiles(
  settings: SegmentationSettings,
  replace: (name: string, file: { path: string[]; inList: boolean; advice: string }) => string,
): SegmentationSettings {
  const map = (side: MethodSettings, ...prefix: string[]): MethodSettings =>
    mapSettingFiles(side, (name, { key, ...file }) => replace(name, { path: [...prefix, key], ...file }));
  return "method" in settings
    ? map(settings)
    : { source: map(settings.source, "source"), target: map(settings.target, "target") };
}
