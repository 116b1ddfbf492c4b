import { InputError, mapValues, suggest } from "@morphgrid/common";
import { affixes } from "./affixes/method.ts";
import { aligned } from "./aligned/method.ts";
import { bpe } from "./bpe/method.ts";
import { char } from "./char.ts";
import { command } from "./command.ts";
import { hybrid } from "./hybrid/method.ts";
import { morfessor } from "./morfessor/method.ts";
import type { Learned, LoadContext, Method, Segmenter, TrainingText } from "./segmenter.ts";
import { unigram } from "./unigram/method.ts";
import { volt } from "./volt/method.ts";
import { word } from "./word.ts";

/** Every way to segment. A method listed here is a value of `segmentation` and of `segment learn`. */
export const METHODS: Record<string, Method> = {
  bpe,
  volt,
  unigram,
  morfessor,
  hybrid,
  affixes,
  aligned,
  char,
  word,
  command,
};

/** A method's name with its settings. */
export type MethodSettings = { method: string } & Record<string, unknown>;

function methodOf({ method }: MethodSettings): Method {
  if (Object.hasOwn(METHODS, method)) return METHODS[method];
  throw new InputError(`"${method}" is not a segmentation method. ${suggest(method, Object.keys(METHODS))}`);
}

/** Only the settings that shape the model, with their defaults filled in. `language` is the text's. */
export function learnSettings(settings: MethodSettings, language?: string): MethodSettings {
  return { method: settings.method, ...methodOf(settings).learnSettings.parse({ language, ...settings }) };
}

export function applySettings(settings: MethodSettings): Record<string, unknown> {
  return methodOf(settings).applySettings.parse(settings);
}

/** A copy with the name of each file replaced. `advice` says where to get that file. */
export function mapSettingFiles(
  settings: MethodSettings,
  replace: (name: string, file: { key: string; inList: boolean; advice: string }) => string,
): MethodSettings {
  const { files = {} } = methodOf(settings);
  return mapValues(settings, (value, key) => {
    const advice = files[key];
    if (advice === undefined || value === undefined) return value;
    if (Array.isArray(value)) return value.map((name) => replace(name, { key, inList: true, advice }));
    return replace(String(value), { key, inList: false, advice });
  }) as MethodSettings;
}

export async function learnSegmenter(text: TrainingText, settings: MethodSettings): Promise<Learned> {
  const method = methodOf(settings);
  const own = learnSettings(settings);
  const fault = method.faultIn?.({ ...settings, ...own });
  if (fault) throw new InputError(`The ${settings.method} method ${fault}`);
  if (text.counts.size === 0) throw new InputError("There are no words to learn from.");
  return method.learn(text, own);
}

/** Loads a model of any method from the lines of its file. */
export function loadSegmenter(
  lines: readonly string[],
  settings: Record<string, unknown> = {},
  { name = "model", pieceCounts }: Partial<LoadContext> = {},
): Segmenter {
  // BPE is asked last, since its oldest format has no header to know it by.
  const [methodName, method] = Object.entries(METHODS).findLast(([, { reader }]) => reader?.recognises(lines)) ?? [];
  if (!method?.reader) {
    const newer = lines[0]?.startsWith("#morphgrid ") && "this model was made by a newer morphgrid.";
    throw new InputError(`${name}:1: ${newer || 'not a segmentation model. "morphgrid segment learn" makes one.'}`);
  }
  const stray = Object.keys(settings).find((key) => !(key in method.applySettings.shape));
  if (pieceCounts && !("vocabularyThreshold" in method.applySettings.shape)) {
    throw new InputError(`${name}: only a BPE model can use a vocabulary.`);
  }
  if (stray) throw new InputError(`${name}: this ${methodName} model has no setting "${stray}".`);
  return method.reader.load(lines, method.applySettings.parse(settings), { name, pieceCounts });
}
