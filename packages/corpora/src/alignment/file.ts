import { InputError, readLineBatches } from "@morphgrid/common";
import { z } from "zod";
import { AlignmentModel } from "./model.ts";

/*
 * A header line of JSON, then for each pair of words: source, target, p(target | source) and
 * p(source | target), as a JSON list. The empty string is the empty word.
 */

const headerSchema = z.object({
  morphgrid: z.literal("aligner"),
  format: z.literal(1),
  source: z.string(),
  target: z.string(),
  tension: z.number(),
  nullChance: z.number(),
  tokenize: z.boolean(),
  entries: z.int(),
});
const entrySchema = z.tuple([z.string(), z.string(), z.number(), z.number()]);

/** A model, and whether the words that it learnt from came from our tokeniser or from splitting on spaces. */
export interface SavedAligner {
  model: AlignmentModel;
  tokenize: boolean;
}

export function* formatAligner({ model, tokenize }: SavedAligner): Generator<string> {
  const { words, owners, chances } = model;
  const cells = Int32Array.from(chances[0].keys()).filter((cell) => chances[0][cell] + chances[1][cell] > 0);
  yield `${JSON.stringify({ morphgrid: "aligner", format: 1, ...model.settings, tokenize, entries: cells.length })}\n`;
  for (const cell of cells) {
    const [source, target] = owners.map((ids, side) => words[side].texts[ids.get(cell)]);
    yield `${JSON.stringify([source, target, chances[0][cell], chances[1][cell]])}\n`;
  }
}

export async function loadAligner(path: string): Promise<SavedAligner> {
  let line = 0;
  function parse<T>(schema: z.ZodType<T>, text: string): T {
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw new InputError(
        `${path}:${line}: not ${line === 1 ? "an aligner of format 1" : "an entry of an aligner"}. "morphgrid align train" makes one.`,
      );
    }
  }
  let header: z.infer<typeof headerSchema> | undefined;
  let model: AlignmentModel | undefined;
  const chances: [number[], number[]] = [[], []];
  for await (const lines of readLineBatches(path)) {
    for (const text of lines) {
      line++;
      if (!model) {
        header = parse(headerSchema, text);
        const { source, target, tension, nullChance } = header;
        model = new AlignmentModel({ source, target, tension, nullChance });
      } else if (text !== "") {
        const [source, target, forward, backward] = parse(entrySchema, text);
        const cell = model.cellOf(model.words[0].id(source), model.words[1].id(target));
        [chances[0][cell], chances[1][cell]] = [forward, backward];
      }
    }
  }
  if (!model || model.size !== header?.entries) throw new InputError(`${path}:${line}: the aligner is cut short.`);
  model.chances = [Float64Array.from(chances[0]), Float64Array.from(chances[1])];
  return { model, tokenize: header.tokenize };
}
