import { InputError, mapValues, plural } from "@morphgrid/common";
import { isTooLong } from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import { WordCodec } from "@morphgrid/trainer";
import { readPreparedExamples } from "../../data/examples.ts";
import type { TextKind } from "../../steps/step.ts";

/** Writes examples as the worker's integer data. Unlabelled ones come from a corpus of their own. */
export const spell: TextKind<{ unlabelled: number }, { corpus: Key<"data" | "mix">; unlabelled?: Key<"data"> }> = {
  version: 2,
  changed: "a model depends on its training data alone, and not on a test set",
  portable: false,
  runsIn: "thread",
  readsInput: () => true,
  async perform({ step: { settings }, inputs, out }) {
    const spare = inputs.unlabelled ? readPreparedExamples(inputs.unlabelled, "unlabelled") : [];
    if (spare.length < settings.unlabelled)
      throw new InputError(
        `model.unlabelled is ${settings.unlabelled}, but corpus.unlabelled has only ${spare.length} examples that are in none of train, dev and test.`,
      );
    const train = [...readPreparedExamples(inputs.corpus, "train"), ...spare.slice(0, settings.unlabelled)];
    const dev = readPreparedExamples(inputs.corpus, "dev").filter((example) => !isTooLong(example));
    const codec = WordCodec.learn(train);
    codec.save(out);
    codec.write(out, "train", train);
    codec.write(out, "dev", dev);
    const facts = mapValues(codec.data, ({ length }) => length);
    return {
      facts: { characters: facts.characters, attributes: facts.attributes },
      summary: `${plural(facts.characters, "character")}, ${plural(facts.attributes, "attribute")}`,
    };
  },
};
