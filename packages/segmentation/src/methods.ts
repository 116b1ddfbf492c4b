import { InputError } from "@morphgrid/common";
import { bpe } from "./bpe/method.ts";
import { char } from "./char.ts";
import type { Learned, Method, Segmenter, WordCounts } from "./segmenter.ts";
import { word } from "./word.ts";

/** Every way to segment. A method listed here is a value of `segmentation` and of `segment learn`. */
export const METHODS: Record<string, Method> = { bpe, char, word };

/** A method's name with its settings. */
export type MethodSettings = { method: string } & Record<string, unknown>;

/** Only the settings that shape the model, with their defaults filled in. */
export function learnSettings(settings: MethodSettings): MethodSettings {
  return { method: settings.method, ...METHODS[settings.method].learnSettings.parse(settings) };
}

export function applySettings(settings: MethodSettings): Record<string, unknown> {
  return METHODS[settings.method].applySettings.parse(settings);
}

export function learnSegmenter(counts: WordCounts, settings: MethodSettings): Learned {
  return METHODS[settings.method].learn(counts, learnSettings(settings));
}

/** Loads a model of any method from the lines of its file. */
export function loadSegmenter(
  lines: readonly string[],
  settings: Record<string, unknown> = {},
  name = "model",
): Segmenter {
  const found = Object.entries(METHODS).find(([, method]) => method.recognises(lines[0] ?? ""));
  if (!found) throw new InputError(`${name}:1: not a segmentation model. "morphgrid segment learn" makes one.`);
  const [methodName, method] = found;
  const stray = Object.keys(settings).find((key) => !(key in method.applySettings.shape));
  if (stray) throw new InputError(`${name}: a ${methodName} model has no setting "${stray}".`);
  return method.load(lines, method.applySettings.parse(settings), name);
}
