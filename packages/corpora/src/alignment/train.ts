import { InputError, IntList } from "@morphgrid/common";
import { type AlignerSettings, AlignmentModel, type Direction, NULL, type WordPair } from "./model.ts";

export interface TrainingOptions extends Partial<Pick<AlignerSettings, "tension" | "nullChance">> {
  iterations?: number;
}

/** Longer sentences cost much and teach little. They can still be aligned. */
const MAX_TRAINING_WORDS = 100;
/** About 3 GB of tables. */
const MAX_CELLS = 30_000_000;
/** Less likely translations are forgotten, which leaves a model a fraction of its size. */
const MIN_CHANCE = 1e-4;

/** Learns word translations by expectation maximisation. */
export async function trainAligner(
  pairs: AsyncIterable<readonly WordPair[]> | Iterable<readonly WordPair[]>,
  {
    source,
    target,
    iterations = 5,
    tension = 4,
    nullChance = 0.08,
  }: Pick<AlignerSettings, "source" | "target"> & TrainingOptions,
): Promise<AlignmentModel> {
  const model = new AlignmentModel({ source, target, tension, nullChance });
  /** For each pair: the two lengths, then the two sentences' ids. */
  const corpus = new IntList();
  for await (const batch of pairs) {
    for (const pair of batch) {
      if (pair.some((words) => words.length === 0 || words.length > MAX_TRAINING_WORDS)) continue;
      const [sources, targets] = model
        .lowercased(pair)
        .map((words, side) => words.map((word) => model.words[side].id(word)));
      for (const value of [sources.length, targets.length, ...sources, ...targets]) corpus.push(value);
      for (const first of [NULL, ...sources]) for (const second of [NULL, ...targets]) model.cellOf(first, second);
      if (model.size > MAX_CELLS)
        throw new InputError("Over 30 million pairs of words meet in this corpus. Train the aligner on a part of it.");
    }
  }
  if (corpus.length === 0) throw new InputError("There are no sentence pairs to learn alignments from.");
  for (const direction of [0, 1] as const) {
    model.chances[direction] = new Float64Array(model.size).fill(1);
    for (let i = 0; i < iterations; i++) improve(model, corpus.view(), direction);
    // Rounded as in the file, so that a saved model aligns exactly as this one does.
    model.chances[direction] = model.chances[direction].map((chance) =>
      chance < MIN_CHANCE ? 0 : Number(chance.toPrecision(5)),
    );
  }
  return model;
}

function improve(model: AlignmentModel, corpus: Int32Array, direction: Direction): void {
  const counts = new Float64Array(model.size);
  const weights = new Float64Array(MAX_TRAINING_WORDS + 1);
  const cells = new Int32Array(weights.length);
  for (let at = 0; at < corpus.length; ) {
    const middle = at + 2 + corpus[at];
    const end = middle + corpus[at + 1];
    const ids = [corpus.subarray(at + 2, middle), corpus.subarray(middle, end)];
    for (let position = 0; position < ids[1 - direction].length; position++) {
      const total = model.weighOrigins(ids, direction, position, weights, cells);
      for (let i = 0; i <= ids[direction].length; i++) counts[cells[i]] += weights[i] / total;
    }
    at = end;
  }
  const origins = model.owners[direction].view();
  const totals = new Float64Array(model.words[direction].texts.length);
  for (let cell = 0; cell < counts.length; cell++) totals[origins[cell]] += counts[cell];
  model.chances[direction] = counts.map((count, cell) => count && count / totals[origins[cell]]);
}
