import { join } from "node:path";
import { groupBy, readJson, Symbols, writeJson } from "@morphgrid/common";
import { type AttributeInventory, type Example, listAttributes } from "@morphgrid/inflection";
import { CODEC_FILE } from "../codec.ts";
import { Ragged } from "../npy.ts";
import { SPECIAL, UNKNOWN } from "../vocabulary.ts";

const FORMAT = 1;

interface WordCodecData extends AttributeInventory {
  characters: string[];
}

/** Turns words and attributes into a model's ids, and its ids into words. */
export class WordCodec {
  readonly #characters = new Symbols();
  /** By name, and by value alone where no other has it: ABL stands for case=ABL. */
  readonly #attributes = new Map<string, number>();

  constructor(readonly data: WordCodecData) {
    for (const character of [...SPECIAL, ...data.characters]) this.#characters.id(character);
    const byValue = groupBy([...data.attributes.entries()], ([, name]) => name.slice(name.indexOf("=") + 1));
    for (const [value, [[id], other]] of byValue) if (!other) this.#attributes.set(value, id);
    for (const [id, name] of data.attributes.entries()) this.#attributes.set(name, id);
  }

  static learn(examples: readonly Example[]): WordCodec {
    const characters = new Set<string>();
    for (const { source, target } of examples) for (const character of source + target) characters.add(character);
    return new WordCodec({ characters: [...characters], ...listAttributes(examples.map((own) => own.attributes)) });
  }

  static read(folder: string): WordCodec {
    const { format, ...data } = readJson<WordCodecData & { format: number }>(join(folder, CODEC_FILE));
    if (format !== FORMAT) throw new Error(`${folder}: this model was made by a newer morphgrid.`);
    return new WordCodec(data);
  }

  save(folder: string): void {
    writeJson(join(folder, CODEC_FILE), { format: FORMAT, ...this.data });
    writeJson(join(folder, "data.json"), { characters: this.#characters.texts.length, types: this.data.types });
  }

  knows(attribute: string): boolean {
    return this.#attributes.has(attribute);
  }

  /** An attribute that training lacked is left out. The others go in one order, however they were written. */
  write(folder: string, part: "train" | "dev" | "input", examples: readonly Example[]): void {
    const lists = { source: new Ragged(), target: new Ragged(), attributes: new Ragged() };
    for (const example of examples) {
      for (const side of ["source", "target"] as const) lists[side].add(this.#spell(example[side]).ids);
      const ids = new Set(example.attributes.flatMap((name) => this.#attributes.get(name) ?? []));
      lists.attributes.add([...ids].sort((a, b) => a - b));
    }
    for (const [name, ragged] of Object.entries(lists)) ragged.write(folder, `${part}.${name}`);
  }

  /** Models learn to copy one unknown character at a time, so a run of them counts as one. */
  #spell(word: string): { ids: number[]; unknown: string[] } {
    const ids: number[] = [];
    const unknown: string[] = [];
    for (const character of word) {
      const id = this.#characters.find(character) ?? UNKNOWN;
      if (id === UNKNOWN && ids.at(-1) === UNKNOWN) {
        unknown[unknown.length - 1] += character;
      } else {
        ids.push(id);
        if (id === UNKNOWN) unknown.push(character);
      }
    }
    return { ids, unknown };
  }

  /** Where the model writes an unknown character, the source's next run of them is put back. */
  decode(ids: readonly number[], source: string): string {
    const { unknown } = this.#spell(source);
    return ids.map((id) => (id === UNKNOWN ? (unknown.shift() ?? "") : this.#characters.texts[id])).join("");
  }
}
