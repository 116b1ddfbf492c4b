import { defineSystem, MODEL_GROUPS } from "../system.ts";
import { planSourceTags, planTranslator, TRANSLATOR_KINDS } from "./plan.ts";
import { openTranslator } from "./use.ts";

/** Our own neural translators. */
export const translator = defineSystem({
  kinds: TRANSLATOR_KINDS,
  reads: MODEL_GROUPS,
  exports: true,
  plan: (planner, inputs) => planTranslator(planner, inputs, planSourceTags(planner, inputs)),
  open: openTranslator,
});
