import { Analyser } from "@morphgrid/tagging/apertium";
import { z } from "zod";
import type { Merge } from "../bpe/symbols.ts";
import { formatCounts, formatSections, packBytes, Sections } from "../sections.ts";
import type { HybridModel } from "./cutter.ts";

export const HEADER = "#morphgrid hybrid 1";

/** The analyser, or all that a saved stream said, so that new words are cut by the same rules. */
export type StemSource = Analyser | ReadonlyMap<string, readonly number[]>;

export interface HybridFile {
  model: HybridModel;
  source: StemSource;
  /** BPE on top of the morphs. */
  merges: Merge[] | undefined;
}

const savedSettings = z.object({
  language: z.string(),
  guessOdds: z.number(),
  words: z.int().min(0),
  suffixWords: z.int().min(0).optional(),
  hasAnalyser: z.boolean(),
  hasMerges: z.boolean(),
});

export function formatHybrid({ model, source, merges }: HybridFile): string {
  const hasAnalyser = source instanceof Analyser;
  const settings: z.infer<typeof savedSettings> = {
    language: model.language,
    guessOdds: model.guessOdds,
    words: model.lexicon.words,
    suffixWords: model.suffixLexicon?.words,
    hasAnalyser,
    hasMerges: merges !== undefined,
  };
  return formatSections(HEADER, settings, {
    morphs: formatCounts(model.lexicon.morphs),
    suffixes: [...model.suffixes].sort(),
    "suffix morphs": formatCounts(model.suffixLexicon?.morphs ?? []),
    merges: (merges ?? []).map((merge) => merge.join(" ")),
    ...(hasAnalyser
      ? { analyser: packBytes(source.transducer, "The analyser") }
      : {
          stems: formatCounts(
            [...source].flatMap(([word, lengths]) => (lengths.length > 0 ? [[word, lengths.join()] as const] : [])),
          ),
        }),
  });
}

export function parseHybrid(lines: readonly string[], name: string): HybridFile {
  const file = new Sections(lines, name);
  const { language, guessOdds, words, suffixWords, hasAnalyser, hasMerges } = file.settings(savedSettings);
  return {
    model: {
      language,
      guessOdds,
      lexicon: { morphs: file.counts("morphs"), words },
      suffixes: new Set(file.rows("suffixes", /^(.+)$/).flat()),
      suffixLexicon:
        suffixWords === undefined ? undefined : { morphs: file.counts("suffix morphs"), words: suffixWords },
    },
    source: hasAnalyser
      ? new Analyser(file.bytes("analyser"), `the analyser in ${name}`)
      : new Map(
          file.rows("stems", /^(.+)\t(\d+(?:,\d+)*)$/).map(([word, lengths]) => [word, lengths.split(",").map(Number)]),
        ),
    merges: hasMerges ? file.rows("merges", /^([^ ]+) ([^ ]+)$/).map(([left, right]) => [left, right]) : undefined,
  };
}
