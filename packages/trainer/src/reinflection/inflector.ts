import { join, resolve } from "node:path";
import { readJson, withFiles } from "@morphgrid/common";
import { LONGEST_FORM, type Query } from "@morphgrid/inflection";
import { MODEL_FILE, type Platform, writeJob } from "../jobs.ts";
import type { DecodingSettings } from "../settings.ts";
import type { JobHooks } from "../worker-process.ts";
import type { RunJob } from "../workers.ts";
import { WordCodec } from "./codec.ts";

interface Outputs {
  forms: number[];
  attributes: Record<string, number>;
  places: [number, number];
}

/** A trained model of single words. Each method gives one answer for each question, in order. */
export class Inflector {
  readonly codec: WordCodec;
  /** Of the last job. */
  platform?: Platform;

  constructor(
    private readonly folder: string,
    private readonly decoding: DecodingSettings,
    private readonly runJob: RunJob,
    private readonly hooks?: JobHooks,
  ) {
    this.codec = WordCodec.read(folder);
  }

  /** An empty or overlong word stays as it is. */
  async inflect(queries: readonly Query[]): Promise<string[]> {
    const forms = await this.#ask("forms", queries);
    return queries.map(({ source }, i) => (forms[i] ? this.codec.decode(forms[i], source) : source));
  }

  /** How strongly each word has each attribute, from 0 to 1. Those near 0 are left out. */
  async describe(words: readonly string[]): Promise<Record<string, number>[]> {
    const rows = await this.#ask("attributes", asQueries(words));
    const { attributes } = this.codec.data;
    return rows.map((row = {}) =>
      Object.fromEntries(Object.entries(row).map(([id, value]) => [attributes[+id], value])),
    );
  }

  /** Points in a plane, near one another where the words' lemma vectors are. */
  place(words: readonly string[]): Promise<(Outputs["places"] | undefined)[]> {
    return this.#ask("places", asQueries(words));
  }

  async #ask<Name extends keyof Outputs>(
    name: Name,
    queries: readonly Query[],
  ): Promise<(Outputs[Name] | undefined)[]> {
    const fits = ({ source }: Query): boolean => source !== "" && source.length <= LONGEST_FORM;
    const examples = queries.filter(fits).map((query) => ({ ...query, target: query.source }));
    if (examples.length === 0) return queries.map(() => undefined);
    return withFiles([], async (scratch) => {
      this.codec.write(scratch, "input", examples);
      const model = resolve(this.folder, MODEL_FILE);
      writeJob(scratch, { task: "inflect", model, decoding: this.decoding, wants: [name] });
      this.platform = await this.runJob<Platform>(scratch, this.hooks);
      const answers = readJson<Record<Name, Outputs[Name][]>>(join(scratch, "output.json"))[name];
      let next = 0;
      return queries.map((query) => (fits(query) ? answers[next++] : undefined));
    });
  }
}

function asQueries(words: readonly string[]): Query[] {
  return words.map((source) => ({ source, attributes: [] }));
}

/** The attributes that `describe` finds likelier than not. */
export function likelyAttributes(values: Record<string, number>): string[] {
  return Object.keys(values).filter((attribute) => values[attribute] > 0.5);
}
