import type { ChooserKind } from "./chooser.ts";
import { crf } from "./crf/model.ts";
import { loglinear } from "./loglinear/model.ts";

function untrained(description: string, choose: Awaited<ReturnType<ChooserKind["load"]>>["choose"]): ChooserKind {
  return { description, train: async () => {}, load: async () => ({ choose }) };
}

/** The values of `generation.model`. */
export const CHOOSERS = {
  none: untrained("leaves stems as they are", (slots) => slots.map(() => undefined)),
  frequent: untrained("each stem's commonest form", (slots) => slots.map(({ candidates }) => candidates[0])),
  loglinear,
  crf,
} satisfies Record<string, ChooserKind>;

export type ChooserName = keyof typeof CHOOSERS;
