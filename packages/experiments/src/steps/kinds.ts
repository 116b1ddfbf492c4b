import type { SettingsOf as SettingsOfKind } from "@morphgrid/pipeline";
import { annotate } from "../data/annotate.ts";
import { corpus } from "../data/corpus.ts";
import { examples, spell } from "../data/examples.ts";
import { segmenter } from "../data/segmenter.ts";
import { tagger } from "../data/tagger.ts";
import { analyse } from "../scoring/analyse.ts";
import { lemmatise } from "../scoring/lemmatise.ts";
import { score } from "../scoring/score.ts";
import { inflect } from "../systems/reinflection/inflect.ts";
import { generate, generator } from "../systems/stems/generate.ts";
import { represent, stem } from "../systems/stems/stem.ts";
import { train } from "../systems/train.ts";
import { encode } from "../systems/translator/encode.ts";
import { review } from "../systems/translator/review.ts";
import { translate } from "../systems/translator/translate.ts";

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
export type SettingsOf<Name extends KindName> = SettingsOfKind<(typeof KINDS)[Name]>;

/** The planner gives each step the settings of its kind; as plain data, a step no longer says so. */
export function settingsOf<Name extends KindName>(
  _kind: Name,
  step: { settings: Record<string, unknown> },
): SettingsOf<Name> {
  return step.settings as SettingsOf<Name>;
}
