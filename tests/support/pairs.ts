import { type Languages, openCorpus, type PairInput } from "@morphgrid/corpora";

/** An input's pairs as rows of source, target and further references, without blank ones. */
export async function readRows(
  input: PairInput,
  languages: Languages = { source: "en", target: "fi" },
): Promise<string[][]> {
  const rows: string[][] = [];
  for await (const pairs of (await openCorpus(input, languages)).read()) {
    for (const { source, target, alternatives = [] } of pairs)
      if (source || target) rows.push([source, target, ...alternatives]);
  }
  return rows;
}
