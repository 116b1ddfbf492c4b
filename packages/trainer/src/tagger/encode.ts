import { foldCase, IntList, Symbols } from "@morphgrid/common";
import { applyScript, categoryOf, HintFinder, type Lexicon, NO_CLASS, tagsOf } from "@morphgrid/tagging";
import { Ragged, writeNpy } from "../npy.ts";

/** The worker relies on these two. A longer word keeps its start and its end. */
const LONGEST_SPELLING = 32;
const HINT_KINDS = 8;
/** A longer sentence is read in parts. */
const LONGEST_SENTENCE = 400;

/** A word form, with the numbers of its tag set and script where those are known. */
export type Word = readonly [form: string, set?: number, script?: number];

/** Numbers those that occur twice or more, from 1. The others stand for what training has not seen. */
function numberFrequent(counted: Iterable<readonly [string, number]>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [text, count] of counted) counts.set(text, (counts.get(text) ?? 0) + count);
  return new Map([...counts].filter(([, count]) => count > 1).map(([text], i) => [text, i + 1]));
}

/** Writes sentences as the worker's tagger reads them. */
export class TaggerEncoder {
  readonly #hints: HintFinder;
  readonly #characters: Map<string, number>;
  readonly #words: Map<string, number>;
  readonly #vectors: Map<string, number>;

  constructor(private readonly lexicon: Lexicon) {
    const { entries, language, scripts, vectorWords } = lexicon;
    this.#hints = new HintFinder(lexicon);
    this.#characters = numberFrequent(
      entries.flatMap(([form, , , count]) => [...form].map((one) => [one, count] as const)),
    );
    this.#words = numberFrequent(
      entries.flatMap(([form, , script, count]) => {
        const lemma = script === NO_CLASS ? form : (applyScript(scripts[script], form, language) as string);
        return [...new Set([form, lemma].map((text) => foldCase(text, language)))].map(
          (text) => [text, count] as const,
        );
      }),
    );
    this.#vectors = new Map(vectorWords.map((word, i) => [word, i + 1]));
  }

  /** Writes which tags and categories each tag set has. Gives the sizes of the model's tables. */
  writeInventory(folder: string): Record<string, number> {
    const { sets, scripts } = this.lexicon;
    const [tags, categories] = [new Symbols(), new Symbols()];
    const tagIds = sets.map((set) => tagsOf(set).map((tag) => tags.id(tag)));
    const members = new Ragged();
    for (const ids of tagIds)
      members.add([...ids, ...ids.map((id) => tags.texts.length + categories.id(categoryOf(tags.texts[id])))]);
    members.write(folder, "members");
    return {
      characters: this.#characters.size + 1,
      words: this.#words.size + 1,
      tags: tags.texts.length,
      categories: categories.texts.length,
      sets: sets.length,
      scripts: scripts.length,
      vectors: this.#vectors.size + 1,
    };
  }

  write(folder: string, part: "train" | "dev" | "input", sentences: Iterable<readonly Word[]>): void {
    const ids = new Map<string, number>();
    const ragged = { characters: new Ragged(), "set.hints": new Ragged(), "script.hints": new Ragged() };
    const columns = {
      word: new IntList(),
      stem: new IntList(),
      vector: new IntList(),
      set: new IntList(),
      script: new IntList(),
    };
    const coded = (hints: Map<number, number>): number[] => [...hints].map(([id, kind]) => id * HINT_KINDS + kind);

    const addEntry = ([form, set = NO_CLASS, script = NO_CLASS]: Word): number => {
      const word = foldCase(form, this.lexicon.language);
      const hints = this.#hints.find(form, part === "train" ? [set, script] : undefined);
      const characters = [...form].map((one) => this.#characters.get(one) ?? 0);
      characters.splice(LONGEST_SPELLING / 2, characters.length - LONGEST_SPELLING);
      columns.word.push(this.#words.get(word) ?? 0);
      columns.stem.push(this.#words.get(hints.stem ?? "") ?? 0);
      columns.vector.push(this.#vectors.get(form) ?? this.#vectors.get(word) ?? 0);
      columns.set.push(set);
      columns.script.push(script);
      ragged["set.hints"].add(coded(hints.sets));
      ragged["script.hints"].add(coded(hints.scripts));
      return ragged.characters.add(characters);
    };

    const text = new Ragged();
    for (const words of sentences) {
      const entries = words.map((word) => {
        const key = word.join("\t");
        const id = ids.get(key) ?? addEntry(word);
        ids.set(key, id);
        return id;
      });
      for (let at = 0; at < entries.length; at += LONGEST_SENTENCE) text.add(entries.slice(at, at + LONGEST_SENTENCE));
    }
    text.write(folder, part);
    for (const [name, lists] of Object.entries(ragged)) lists.write(folder, `${part}.${name}`);
    for (const [name, column] of Object.entries(columns)) writeNpy(folder, `${part}.${name}`, column.view());
  }
}
