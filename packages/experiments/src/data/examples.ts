import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, mapValues, plural, sum } from "@morphgrid/common";
import {
  type Example,
  type ExampleSettings,
  formatQueries,
  mapExampleFiles,
  parseQuery,
  prepareExamples,
} from "@morphgrid/inflection";
import { checkUnchanged, readStepLines } from "../steps/files.ts";
import type { NoInputs, TextKind } from "../steps/step.ts";

export function readPreparedExamples(folder: string, part: string): Example[] {
  const targets = readStepLines(join(folder, `${part}.target`));
  return readStepLines(join(folder, `${part}.source`)).map((line, i) => ({ ...parseQuery(line), target: targets[i] }));
}

/** The corpus of a reinflection experiment. Its settings name files by their hashes. */
export const examples: TextKind<ExampleSettings, NoInputs> = {
  version: 3,
  changed: "words are read in one spelling, and UniMorph's nested features are kept apart",
  portable: false,
  runsIn: "thread",
  readsInput: () => true,
  async perform({ step: { settings, paths = {} }, out }) {
    const { parts, dropped, splitsLemmas } = await prepareExamples(mapExampleFiles(settings, (hash) => paths[hash]));
    await checkUnchanged(paths);
    for (const [part, own] of Object.entries(parts)) {
      writeFileSync(join(out, `${part}.source`), formatQueries(own));
      for (const ending of ["target", "reference"])
        writeFileSync(join(out, `${part}.${ending}`), joinLines(own.map(({ target }) => target)));
    }
    const pairs = mapValues(parts, ({ length }) => length);
    const trained = new Set(parts.train.map(({ target }) => target));
    const seenTargets = parts.test.filter(({ target }) => trained.has(target)).length / pairs.test;
    const characters = sum(parts.train.map(({ source, target }) => source.length + target.length));
    const counts = mapValues(pairs, (count) => count.toLocaleString("en"));
    const clauses = [
      `${plural(pairs.train, "training example")}, ${counts.dev} dev, ${counts.test} test`,
      pairs.unlabelled > 0 && `${counts.unlabelled} unlabelled`,
      `${Math.round(100 * seenTargets)}% of the test's target forms are targets in training too`,
      splitsLemmas && "the file names no lemmas, so held-out ones may be in training too",
      dropped.overlap > 0 && `left out: ${dropped.overlap} that overlap with dev or test`,
      dropped.long > 0 && `left out: ${dropped.long} too long`,
    ];
    return { facts: { pairs, dropped, seenTargets, characters }, summary: clauses.filter(Boolean).join("; ") };
  },
};
