import { join } from "node:path";
import { foldCase, readJson, writeAtomically } from "@morphgrid/common";
import { tokenize as byDefault, detokenize, type Languages, type Tokenizer } from "@morphgrid/corpora";
import type { AnnotatedSentence } from "@morphgrid/tagging";
import type { Chooser } from "./chooser.ts";
import { CHOOSERS } from "./choosers.ts";
import { type Entry, Lexicon } from "./lexicon.ts";
import { REPRESENTATIONS, type Representation, type Slot } from "./representations.ts";
import type { GeneratorSettings } from "./settings.ts";
import { type StemmedSentence, type StemmedWord, spellLike } from "./words.ts";

const FORMAT = 1;
const GENERATOR_FILE = "generator.json";

interface SavedGenerator extends Pick<GeneratorSettings, "target" | "model"> {
  format: number;
  language: string;
  entries: Entry[];
}

export interface GeneratorText {
  languages: Languages;
  sources: readonly AnnotatedSentence[];
  targets: readonly StemmedSentence[];
  monolingual: readonly StemmedSentence[];
}

export interface GenerationCounts {
  /** Words whose form was left to the generator. */
  stems: number;
  /** Those that stay as they are: the lexicon lacks them, or they are aligned with no source word. */
  unknown: number;
  unaligned: number;
}

/** Learns the lexicon and the model, and writes them to a folder. */
export async function trainGenerator(text: GeneratorText, settings: GeneratorSettings, folder: string): Promise<void> {
  const { languages, sources } = text;
  const { target, model, epochs = 1, order = 1, languageModel } = settings;
  const views = new Map<StemmedWord, StemmedWord>();
  function view(word: StemmedWord): StemmedWord {
    if (!views.has(word)) views.set(word, REPRESENTATIONS[target].view(word, languages.target));
    return views.get(word) as StemmedWord;
  }
  const [targets, monolingual] = [text.targets, text.monolingual].map((own) => own.map(({ words }) => words.map(view)));
  const lexicon = Lexicon.learn([...targets, ...monolingual].flat(), languages.target);
  const pairs = targets.map((words, i) => ({ source: sources[i], target: words }));
  await CHOOSERS[model].train({ languages, lexicon, pairs, monolingual, epochs, order, languageModel }, folder);
  const saved = { format: FORMAT, target, model, language: languages.target, entries: lexicon.entries };
  writeAtomically(join(folder, GENERATOR_FILE), JSON.stringify(saved));
}

/** Turns what a translator wrote, stems or marked segments, into words. */
export class FormGenerator {
  readonly counts: GenerationCounts = { stems: 0, unknown: 0, unaligned: 0 };

  constructor(
    readonly lexicon: Lexicon,
    readonly representation: Representation,
    readonly chooser: Chooser,
    readonly readsSource = false,
  ) {}

  static async load(folder: string): Promise<FormGenerator> {
    const { format, target, model, language, entries } = readJson<SavedGenerator>(join(folder, GENERATOR_FILE));
    if (format !== FORMAT) throw new Error(`${folder}: this generator was made by a newer morphgrid.`);
    const [lexicon, kind] = [new Lexicon(entries, language), CHOOSERS[model]];
    return new FormGenerator(lexicon, REPRESENTATIONS[target], await kind.load(folder, lexicon), kind.readsSource);
  }

  /** Gives a word for every slot, and adds to the counts. */
  fill(slots: readonly Slot[], source: AnnotatedSentence): { text: string; entry?: Entry }[] {
    const { language } = this.lexicon;
    return this.chooser.choose(slots, source).map((entry, i) => {
      const { text, open, candidates } = slots[i];
      if (!open) return { text };
      this.counts.stems++;
      if (candidates.length === 0) this.counts.unknown++;
      else if (!entry && this.readsSource) this.counts.unaligned++;
      return {
        entry,
        text: !entry || entry.form === foldCase(text, language) ? text : spellLike(text, entry.form, language),
      };
    });
  }

  generate(line: string, source: AnnotatedSentence, tokenize: Tokenizer = byDefault): string {
    const { slots, spaces } = this.representation.read(line, this.lexicon, tokenize);
    return detokenize({ words: this.fill(slots, source).map(({ text }) => text), spaces });
  }
}
