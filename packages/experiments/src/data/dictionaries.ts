import { DICTIONARIES } from "@morphgrid/corpora";
import type { ExperimentRecord, Store } from "@morphgrid/store";

/** What to say before training, if another Node read the corpus, and its dictionaries may find other words. */
export function describeDictionaries({ runs }: ExperimentRecord, store: Store): string[] {
  const used = [...new Set(runs.map(({ steps }) => steps.corpus))].map(
    (key) => store.manifest(key)?.facts.dictionaries,
  );
  return [...new Set(used)]
    .filter((name) => name && name !== DICTIONARIES)
    .map(
      (name) =>
        `This corpus has a script without spaces, and was first read with the dictionaries of ${name}. This Node has ${DICTIONARIES}, so runs of the two are not shared.`,
    );
}
