import { fingerprint, InputError } from "@morphgrid/common";
import { MAX_PAIRS } from "../check/check.ts";
import type { CorpusSettings } from "../settings.ts";
import type { Corpus } from "../sources/open.ts";
import { canonical } from "../text/spelling.ts";
import { normalize, tokenizerFor } from "../text/words.ts";
import { type DropReason, findFault } from "./clean.ts";

/** What there is to know of each training pair, without keeping its text in memory. */
export interface Survey {
  /** A seeded hash of the pair. Sorting by it shuffles, whatever the order of the file. */
  ranks: number[];
  /** Fingerprints of the normalised sentences. */
  source: number[];
  target: number[];
  faults: (DropReason | undefined)[];
}

export async function surveyCorpus(corpus: Corpus, settings: CorpusSettings): Promise<Survey> {
  const survey: Survey = { ranks: [], source: [], target: [], faults: [] };
  const tokenize = tokenizerFor(settings.letters);
  const seen = new Set<number>();
  for await (const pairs of corpus.read()) {
    if (survey.ranks.length + pairs.length > MAX_PAIRS) {
      throw new InputError(`${corpus.name}: over the limit of 10 million pairs.`);
    }
    for (const { line, source, target } of pairs) {
      const pair = { line, source: canonical(source), target: canonical(target) };
      const rank = fingerprint(`${pair.source.trim()}\n${pair.target.trim()}`, settings.splitSeed);
      const repeated = settings.clean.duplicates === "drop" && seen.has(rank);
      seen.add(rank);
      survey.ranks.push(rank);
      survey.source.push(fingerprint(normalize(pair.source, settings.source)));
      survey.target.push(fingerprint(normalize(pair.target, settings.target)));
      survey.faults.push(findFault(pair, settings.clean, tokenize) ?? (repeated ? "duplicate" : undefined));
    }
  }
  return survey;
}
