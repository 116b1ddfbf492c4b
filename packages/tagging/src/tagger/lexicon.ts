import { foldCase, Symbols, sum } from "@morphgrid/common";
import { type Analysis, isUniMorph, NOTHING, type Token } from "../analysis.ts";
import { applyScript, findScript, type Script } from "./scripts.ts";

export type TagSet = Pick<Analysis, "upos" | "feats">;

/** A word form with one analysis, by the numbers of its tag set and script, and how often training has it. */
export type Entry = [form: string, set: number, script: number, count: number];

/** All that a tagger knows of its training text, apart from its weights. */
export interface Lexicon {
  language: string;
  sets: TagSet[];
  scripts: Script[];
  entries: Entry[];
  /** The words that have pretrained vectors. */
  vectorWords: string[];
}

/** The number of a tag set or script that is missing, or that training did not have. */
export const NO_CLASS = -1;

/** A language that lowercases as this text's does. All that matters is whether it has a dotless ı, as Turkish has. */
export function casingLanguage(sentences: readonly Token[][]): string {
  const count = (letter: string): number => sum(sentences.flat().map(({ form }) => Number(form.includes(letter))));
  return 20 * count("ı") > count("i") ? "tr" : "und";
}

/** Numbers the tag sets and scripts of tokens. */
export class Classes {
  readonly #sets = new Symbols();
  readonly #scripts = new Symbols();
  readonly #scriptKeys = new Map<string, string>();

  constructor(private readonly language: string) {
    // So that there is one even if the treebank has no lemmas.
    this.#scripts.id(JSON.stringify(findScript("a", "a", language)));
  }

  #keys({ form, lemma, upos, feats }: Token): [set: string, script?: string] {
    const set = JSON.stringify({ upos, feats });
    if (lemma === NOTHING && form !== NOTHING) return [set];
    const pair = `${form}\t${lemma}`;
    const script = this.#scriptKeys.get(pair) ?? JSON.stringify(findScript(form, lemma, this.language));
    this.#scriptKeys.set(pair, script);
    return [set, script];
  }

  find(token: Token): [set: number, script: number] {
    const [set, script = ""] = this.#keys(token);
    return [this.#sets.find(set) ?? NO_CLASS, this.#scripts.find(script) ?? NO_CLASS];
  }

  learn(sentences: readonly Token[][], vectorWords: string[]): Lexicon {
    const entries = new Map<string, Entry>();
    for (const token of sentences.flat()) {
      const [setKey, scriptKey] = this.#keys(token);
      const [set, script] = [this.#sets.id(setKey), scriptKey ? this.#scripts.id(scriptKey) : NO_CLASS];
      const key = `${token.form}\t${set}\t${script}`;
      const entry = entries.get(key) ?? [token.form, set, script, 0];
      entry[3]++;
      entries.set(key, entry);
    }
    const [sets, scripts] = [this.#sets, this.#scripts].map(({ texts }) => texts.map((text) => JSON.parse(text)));
    return { language: this.language, sets, scripts, entries: [...entries.values()], vectorWords };
  }
}

export function usesUniMorph({ sets }: Lexicon): boolean {
  return sets.some((set) => isUniMorph({ ...set, lemma: "" }));
}

/** A word's analysis from the tagger's choice of tag set and its likeliest scripts. */
export function analyse(lexicon: Lexicon, form: string, set: number, scripts: Iterable<number>): Token {
  let lemma: string | undefined;
  for (const script of scripts) lemma ??= applyScript(lexicon.scripts[script], form, lexicon.language);
  return { form, lemma: lemma ?? foldCase(form, lexicon.language), ...lexicon.sets[set] };
}
