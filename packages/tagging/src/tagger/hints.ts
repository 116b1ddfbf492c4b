import { foldCase, groupBy } from "@morphgrid/common";
import { partOfSpeech } from "../analysis.ts";
import { type Entry, type Lexicon, NO_CLASS } from "./lexicon.ts";
import { applyScript, type EndEdits, editEnds, reach } from "./scripts.ts";

/** Reasons to expect a class, as bits. The model learns how far to trust each combination. */
const SEEN_WITH_FORM = 1;
const SCRIPT = { knownLemma: 2, knownEnding: 4 };
const SET = { commonest: 2, knownStemAndEnding: 4 };

export interface Hints {
  /** From a class's number to its reasons. */
  sets: Map<number, number>;
  scripts: Map<number, number>;
  /** The longest known lemma that some script makes of the word, lowercased. */
  stem?: string;
}

/** For each key, the values that were seen with it, and in which word: `true` if in several. */
class Witnesses<Value> {
  readonly #table = new Map<string, Map<Value, string | true>>();

  add(key: string, value: Value, word: string): void {
    const values = this.#table.get(key) ?? new Map<Value, string | true>();
    this.#table.set(key, values.set(value, (values.get(value) ?? word) === word ? word : true));
  }

  /** Those that a word other than this one bears out. */
  apartFrom(word: string, key: string): Value[] {
    const values = this.#table.get(key);
    return values ? [...values].flatMap(([value, witness]) => (witness === word ? [] : [value])) : [];
  }
}

function mark(reasons: Map<number, number>, id: number, reason: number): void {
  reasons.set(id, (reasons.get(id) ?? 0) | reason);
}

/** Scripts that differ only in capitals. */
interface Family extends EndEdits {
  scripts: number[];
}

/**
 * What the training text suggests for a word. A training word gets no hint from itself, so that
 * hints are as reliable in training as they will be on new text.
 */
export class HintFinder {
  readonly #byWord: Map<string, Entry[]>;
  readonly #families: Family[];
  readonly #partsOfSpeech: string[];
  /** By lowercased lemma, how it is spelt and its parts of speech. */
  readonly #spellings = new Witnesses<string>();
  readonly #lemmaKinds = new Witnesses<string>();
  /** By family and the text that it edits, the tag sets. */
  readonly #endings = new Witnesses<number>();

  constructor(private readonly lexicon: Lexicon) {
    const { language, entries, scripts, sets } = lexicon;
    this.#byWord = groupBy(entries, ([form]) => foldCase(form, language));
    this.#partsOfSpeech = sets.map(partOfSpeech);
    const editing = scripts.flatMap((script, id) => (typeof script === "string" ? [] : { ...script, id }));
    const groups = groupBy(editing, ({ start, end }) => JSON.stringify([start, end])).values();
    this.#families = [...groups].map((group) => ({ ...group[0], scripts: group.map(({ id }) => id) }));
    const familyOf = new Map(this.#families.flatMap((family) => family.scripts.map((id) => [id, family])));
    for (const [word, own] of this.#byWord) {
      for (const [form, set, script] of own.filter((entry) => entry[2] !== NO_CLASS)) {
        const lemma = applyScript(scripts[script], form, language) as string;
        this.#spellings.add(foldCase(lemma, language), lemma, word);
        this.#lemmaKinds.add(foldCase(lemma, language), this.#partsOfSpeech[set], word);
        const family = familyOf.get(script);
        if (family) this.#endings.add(endingKey(word, family), set, word);
      }
    }
  }

  /** `own` is the word's tag set and script, if it is a word of the training text. */
  find(form: string, own?: readonly [set: number, script: number]): Hints {
    const word = foldCase(form, this.lexicon.language);
    const hints: Hints = { sets: new Map(), scripts: new Map() };
    const setCounts = new Map<number, number>();
    for (const [other, set, script, total] of this.#byWord.get(word) ?? []) {
      const count = total - Number(other === form && set === own?.[0] && script === own[1]);
      if (count === 0) continue;
      setCounts.set(set, (setCounts.get(set) ?? 0) + count);
      if (script !== NO_CLASS) mark(hints.scripts, script, SEEN_WITH_FORM);
    }
    const most = Math.max(...setCounts.values());
    for (const [set, count] of setCounts) mark(hints.sets, set, SEEN_WITH_FORM | (count === most ? SET.commonest : 0));
    for (const family of this.#families) this.#tryFamily(form, word, family, hints);
    return hints;
  }

  #tryFamily(form: string, word: string, family: Family, hints: Hints): void {
    const stem = editEnds(word, family);
    if (stem === undefined) return;
    const sets = this.#endings.apartFrom(word, endingKey(word, family));
    if (sets.length > 0) for (const id of family.scripts) mark(hints.scripts, id, SCRIPT.knownEnding);
    const spellings = this.#spellings.apartFrom(word, stem);
    if (spellings.length === 0) return;
    const { scripts, language } = this.lexicon;
    for (const id of family.scripts)
      if (spellings.includes(applyScript(scripts[id], form, language) ?? ""))
        mark(hints.scripts, id, SCRIPT.knownLemma);
    const kinds = this.#lemmaKinds.apartFrom(word, stem);
    for (const set of sets) if (kinds.includes(this.#partsOfSpeech[set])) mark(hints.sets, set, SET.knownStemAndEnding);
    const plausible = sets.length > 0 || word.startsWith(stem);
    if (plausible && stem.length > (hints.stem?.length ?? 0)) hints.stem = stem;
  }
}

function endingKey(word: string, { start, end, scripts }: Family): string {
  return `${scripts[0]}\t${word.slice(0, reach(start))}\t${word.slice(word.length - reach(end))}`;
}
