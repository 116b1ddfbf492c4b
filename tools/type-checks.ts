// Never run. tsc fails on this file if a mistake in a step's inputs would compile.
import type { Key } from "@morphgrid/pipeline";
import type { Planner } from "../packages/experiments/src/steps/planner.ts";

export function plan(planner: Planner, corpus: Key<"corpus">, train: Key<"train">): void {
  const decoding = { beam: 5, lengthPenalty: 1 };
  planner.add("translate", "right", decoding, { corpus, train });
  // @ts-expect-error
  planner.add("translate", "an input of another kind", decoding, { corpus, train: corpus });
  // @ts-expect-error
  planner.add("translate", "a missing input", decoding, { corpus });
  // @ts-expect-error
  planner.add("translate", "a misspelt role", decoding, { corpus, train, sourceTag: undefined });
  // @ts-expect-error
  planner.add("translate", "a text that is no key", decoding, { corpus, train: "train-0" });
}
