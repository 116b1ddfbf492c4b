import { mapValues, plural, suggest } from "@morphgrid/common";
import { z } from "zod";
import { defineSystem } from "../system.ts";
import { supply } from "./supply.ts";

const path = z.string().min(1);

/** Another toolkit's translations. Each file of a list stands for one seed. */
export const outputs = defineSystem({
  kinds: { supply },
  settings: z.strictObject({
    outputs: z
      .record(z.string(), z.union([path.transform((one) => [one]), z.array(path).min(1)]))
      .describe("For each test set, by name: a file of translations, or one for each seed"),
  }),
  reads: [],
  untrained: true,
  resolve({ outputs: given }, { sets, locate, refuse }) {
    const runs = given.test?.length;
    const located = mapValues(given, (names, set) => {
      const key = ["outputs", set];
      if (!sets.includes(set)) throw refuse(key, `is not a set of the corpus. ${suggest(set, sets)}`);
      if (runs && names.length !== runs)
        throw refuse(
          key,
          `has ${plural(names.length, "file")}, and test has ${runs}. Each set needs one for each seed.`,
        );
      const paths = names.map((name) => locate(name, key));
      if (new Set(paths).size < paths.length)
        throw refuse(key, "has one file twice. Give a single system's file once.");
      return paths;
    });
    if (!runs) throw refuse(["outputs"], "needs the translations of test.");
    return { settings: { outputs: located }, runs };
  },
  plan: (planner, { settings }) => ({
    recipe: { outputs: settings.outputs.test.map((file) => planner.hashes.get(file)) },
    train: () => ({}),
    prepare({ name: set, sources, size, without, spelling }) {
      if (!Object.hasOwn(settings.outputs, set)) return undefined;
      return (_, { seed, label }) => ({
        translate: planner.add(
          "supply",
          label,
          (identify) => ({ set, file: identify(settings.outputs[set][seed - 1]), size, without, spelling }),
          { sources },
        ),
      });
    },
  }),
});
