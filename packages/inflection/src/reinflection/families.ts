import { groupBy, Symbols } from "@morphgrid/common";
import type { Example } from "./examples.ts";

/** The examples of each lemma. Not every file names lemmas, so a family is all that shared forms link together. */
export function familiesOf(examples: readonly Example[]): Example[][] {
  const forms = new Symbols();
  const parents: number[] = [];
  function rootOf(form: string): number {
    let at = forms.id(form);
    parents[at] ??= at;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }
  for (const { source, target } of examples) parents[rootOf(source)] = rootOf(target);
  return [...groupBy(examples, ({ source }) => rootOf(source)).values()];
}
