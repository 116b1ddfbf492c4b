import { detach, InputError, isBlank, plural, readLineBatches } from "@morphgrid/common";

export interface WordVectors {
  words: string[];
  width: number;
  /** Row 0 is zeros, for words that have no vector; then one row for each word. */
  values: Float32Array;
}

export const NO_VECTORS: WordVectors = { words: [], width: 0, values: new Float32Array() };
const MAX_WIDTH = 4096;

/** Reads the first `limit` vectors in the text format of word2vec, fastText and GloVe, scaled to a deviation of 1. */
export async function readVectors(path: string, limit: number): Promise<WordVectors> {
  const rows = new Map<string, Float32Array>();
  let [line, width] = [0, 0];
  reading: for await (const lines of readLineBatches(path)) {
    for (const text of lines) {
      line++;
      if (isBlank(text)) continue;
      const fields = text.trimEnd().split(/[ \t]+/);
      if (width === 0) {
        const isHeader = /^\d+[ \t]+\d+\s*$/.test(text);
        width = isHeader ? Number(fields[1]) : fields.length - 1;
        if (width < 1 || width > MAX_WIDTH)
          throw new InputError(`${path}:${line}: expected a word and 1 to 4,096 numbers, separated by spaces.`);
        if (isHeader) continue;
      }
      const values = Float32Array.from(fields.slice(-width), Number);
      if (fields.length <= width || !values.every(Number.isFinite))
        throw new InputError(`${path}:${line}: expected a word and ${plural(width, "number")}, separated by spaces.`);
      // GloVe has a few words with spaces in them.
      const word = fields.slice(0, -width).join(" ");
      if (!rows.has(word)) rows.set(detach(word), values);
      if (rows.size >= limit) break reading;
    }
  }
  if (rows.size === 0) throw new InputError(`${path}: holds no word vectors.`);
  const values = new Float32Array((rows.size + 1) * width);
  for (const [i, row] of [...rows.values()].entries()) values.set(row, (i + 1) * width);
  const deviation = Math.sqrt(values.reduce((total, value) => total + value * value, 0) / (rows.size * width)) || 1;
  return { words: [...rows.keys()], width, values: values.map((value) => value / deviation) };
}
