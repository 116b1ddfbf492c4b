import { existsSync } from "node:fs";
import { InputError, listFolder, shippedPath } from "@morphgrid/common";
import { baseLanguage } from "@morphgrid/corpora";
import { type FusionRules, fusionRulesSchema } from "@morphgrid/evaluation";
import { type MethodSettings, mapSettingFiles, oneSideSchema } from "@morphgrid/segmentation";
import type { AnnotationSettings } from "@morphgrid/tagging";
import { z } from "zod";
import { type Path, validate } from "./validate.ts";
import { readYaml } from "./yaml-file.ts";

const path = z.string().min(1);

export const analysisSchema = z.strictObject({
  wordLists: z.array(path).optional().describe("Files of target words that exist: lists, or any text"),
  synthesis: oneSideSchema
    .optional()
    .describe("A segmenter whose pieces count as morphemes. By default, tags are counted"),
  fusion: path.optional().describe("A file of paradigms. Those of Spanish come with morphgrid"),
});

/** With absolute paths. */
export interface AnalysisSettings {
  wordLists: string[];
  synthesis?: MethodSettings;
  fusion?: string;
}

/** The paradigms that come with morphgrid for a language, if any do. */
export function shippedFusionRules(language: string): string | undefined {
  const name = `${baseLanguage(language)}.yaml`;
  return listFolder(shippedPath("configs", "fusion")).includes(name)
    ? shippedPath("configs", "fusion", name)
    : undefined;
}

export async function readFusionRules(file: string): Promise<FusionRules> {
  const { value, where } = await readYaml(file);
  return validate(fusionRulesSchema, value, where);
}

export async function resolveAnalysis(
  { wordLists = [], synthesis, fusion }: z.infer<typeof analysisSchema> = {},
  target: { language: string; annotation?: AnnotationSettings },
  where: (key: Path) => string,
  locate: (name: string, key: Path, advice?: string) => string,
): Promise<AnalysisSettings> {
  const tagged = target.annotation !== undefined && !("conllu" in target.annotation);
  if (fusion && !tagged) {
    const key = ["analysis", "fusion"];
    throw new InputError(
      `${where(key)}: analysis.fusion needs a tagger or analyser for "${target.language}" under annotation.`,
    );
  }
  const rules = fusion ?? (tagged ? shippedFusionRules(target.language) : undefined);
  const located = rules && locate(rules, ["analysis", "fusion"]);
  if (fusion && located && existsSync(located)) await readFusionRules(located);
  return {
    wordLists: wordLists.map((name) => locate(name, ["analysis", "wordLists"])),
    synthesis:
      synthesis &&
      mapSettingFiles(synthesis, (name, { key, advice }) => locate(name, ["analysis", "synthesis", key], advice)),
    fusion: located,
  };
}
