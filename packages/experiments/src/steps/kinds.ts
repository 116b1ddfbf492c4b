import { analyse } from "./analyse.ts";
import { annotate } from "./annotate.ts";
import { corpus } from "./corpus.ts";
import { encode } from "./encode.ts";
import { examples, spell } from "./examples.ts";
import { generate, generator } from "./generate.ts";
import { inflect } from "./inflect.ts";
import { lemmatise } from "./lemmatise.ts";
import { review } from "./review.ts";
import { score } from "./score.ts";
import { segmenter } from "./segmenter.ts";
import { represent, stem } from "./stem.ts";
import type { Step, StepKind } from "./step.ts";
import { tagger } from "./tagger.ts";
import { train } from "./train.ts";
import { translate } from "./translate.ts";

export const KINDS = {
  corpus,
  examples,
  tagger,
  annotate,
  segmenter,
  stem,
  represent,
  generator,
  encode,
  spell,
  train,
  review,
  translate,
  inflect,
  generate,
  score,
  lemmatise,
  analyse,
};

/** In the order of the chain. */
export const STEP_KINDS = Object.keys(KINDS);

export type KindName = keyof typeof KINDS;
export type SettingsOf<Name extends KindName> = Parameters<(typeof KINDS)[Name]["perform"]>[0]["step"]["settings"];

/** The planner gives each step the settings of its kind; as plain data, a step no longer says so. */
export function kindOfStep(step: Step): StepKind {
  return KINDS[step.kind as KindName] as unknown as StepKind;
}

export function settingsOf<Name extends KindName>(
  _kind: Name,
  step: { settings: Record<string, unknown> },
): SettingsOf<Name> {
  return step.settings as SettingsOf<Name>;
}

export function needsWorker(step: Step): boolean {
  const kind = kindOfStep(step);
  return kind.runsIn === "worker" && !kind.isIdle?.(step.settings);
}

/** Whether it saves its state, and so loses nothing by being stopped. */
export function resumes(step: Step): boolean {
  const kind = kindOfStep(step);
  return kind.runsIn === "worker" && kind.resumes;
}
