import type { Versioned } from "@morphgrid/common";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { Entry, Lexicon } from "./lexicon.ts";
import type { Slot } from "./representations.ts";
import type { StemmedWord } from "./words.ts";

export interface TrainingData {
  languages: { source: string; target: string };
  lexicon: Lexicon;
  pairs: { source: AnnotatedSentence; target: StemmedWord[] }[];
  /** Target sentences without a source. */
  monolingual: StemmedWord[][];
  epochs: number;
  /** Of the language model; or the path of an ARPA file, to use as it is. */
  order: number;
  languageModel?: string;
}

/** Picks the forms of a sentence. */
export interface Chooser {
  /** Gives nothing for a slot that it has no grounds for. */
  choose(slots: readonly Slot[], source: AnnotatedSentence): (Entry | undefined)[];
  /** What it predicts of a word before it picks a form, if it works in two steps. */
  tagOf?(word: Pick<Entry, "inflection">): string;
}

/** A way to choose forms. It keeps what it learns as files in a folder. */
export interface ChooserKind extends Versioned {
  readsSource?: true;
  train(data: TrainingData, folder: string): Promise<void>;
  load(folder: string, lexicon: Lexicon): Promise<Chooser>;
}
