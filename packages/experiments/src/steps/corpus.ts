import { hashFile, InputError, plural } from "@morphgrid/common";
import { type CorpusSettings, describeDrops, mapFiles, PARTS, prepareCorpus } from "@morphgrid/corpora";
import type { TextKind } from "./step.ts";

export function mapCorpusFiles(corpus: CorpusSettings, replace: (name: string) => string): CorpusSettings {
  return { ...corpus, ...Object.fromEntries(PARTS.map((part) => [part, mapFiles(corpus[part], replace)])) };
}

/** Its settings name files by their hashes. */
export const corpus: TextKind<CorpusSettings & { download?: string }> = {
  version: 1,
  portable: false,
  runsIn: "thread",
  async perform({ step: { settings, paths = {} }, out }) {
    const facts = await prepareCorpus(
      mapCorpusFiles(settings, (hash) => paths[hash]),
      out,
    );
    for (const [hash, path] of Object.entries(paths)) {
      if ((await hashFile(path)) !== hash) throw new InputError(`${path} changed while it was being read. Run again.`);
    }
    const { train, dev, test } = facts.pairs;
    const drops = describeDrops(facts.dropped);
    const sizes = `${plural(train, "training pair")}, ${dev.toLocaleString("en")} dev, ${test.toLocaleString("en")} test`;
    return { facts, summary: drops ? `${sizes}; left out: ${drops}` : sizes };
  },
};
