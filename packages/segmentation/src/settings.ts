import { z } from "zod";
import { METHODS, type MethodSettings } from "./methods.ts";

function methodSchema(extra: z.ZodRawShape): z.ZodType<MethodSettings> {
  const [first, ...others] = Object.entries(METHODS).map(([name, method]) =>
    z.strictObject({
      method: z.literal(name).describe(method.description),
      ...method.learnSettings.shape,
      ...method.applySettings.shape,
      ...extra,
    }),
  );
  return z.discriminatedUnion("method", [first, ...others]);
}

const joint = z.boolean().default(true).describe("Learn one model from both languages");
const oneSide = methodSchema({});

export const segmentationSchema = z.union([
  methodSchema({ joint }),
  z.strictObject({ source: oneSide, target: oneSide }),
]);

export type SegmentationSettings = z.infer<typeof segmentationSchema>;

/** The method on each side, and whether one model serves both. */
export function resolveSides(
  settings: SegmentationSettings,
): Record<"source" | "target", MethodSettings> & { joint: boolean } {
  if (!("method" in settings)) return { ...settings, joint: false };
  return { source: settings, target: settings, joint: settings.joint === true };
}
