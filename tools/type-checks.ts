// Never run. tsc fails on this file if a mistake in a step's inputs would compile.
import type { Key } from "@morphgrid/pipeline";
import type { Planner } from "../packages/experiments/src/steps/planner.ts";
import type { TRANSLATOR_KINDS } from "../packages/experiments/src/systems/translator/plan.ts";

export function plan(
  planner: Planner<typeof TRANSLATOR_KINDS>,
  sources: Key<"sources">,
  train: Key<"train">,
  testset: Key<"testset">,
): void {
  const decoding = { set: "test", beam: 5, lengthPenalty: 1 };
  planner.add("translate", "right", decoding, { sources, train });
  // @ts-expect-error
  planner.add("translate", "an input of another kind", decoding, { sources: testset, train });
  // @ts-expect-error
  planner.add("translate", "a missing input", decoding, { sources });
  // @ts-expect-error
  planner.add("translate", "a misspelt role", decoding, { sources, train, sourceTag: undefined });
  // @ts-expect-error
  planner.add("translate", "a text that is no key", decoding, { sources, train: "train-0" });
}
