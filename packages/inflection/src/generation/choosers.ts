import type { Chooser, ChooserKind } from "./chooser.ts";
import { crf } from "./crf/chooser.ts";
import { commonestForm } from "./lexicon.ts";
import { loglinear } from "./loglinear/model.ts";

function untrained(choose: Chooser["choose"]): ChooserKind {
  return { train: async () => {}, load: async () => ({ choose }) };
}

/** The values of `generation.model`. */
export const CHOOSERS = {
  none: untrained((slots) => slots.map(() => undefined)),
  frequent: untrained((slots) => slots.map(({ candidates }) => commonestForm(candidates))),
  loglinear,
  crf,
} satisfies Record<string, ChooserKind>;

export type ChooserName = keyof typeof CHOOSERS;
