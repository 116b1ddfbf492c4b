export const ERROR_CLASSES = ["inflection", "reordering", "missing", "extra", "lexical"] as const;
export type ErrorClass = (typeof ERROR_CLASSES)[number];

export interface Lemmatised {
  form: string;
  lemma: string;
}

/** For each word, its error if it has one. A reordered word is still the right word. */
export interface WordErrors {
  reference: (ErrorClass | undefined)[];
  output: (ErrorClass | undefined)[];
}

type Edit = "kept" | "replaced" | "alone";

/** What an alignment with the fewest edits does with each word. Ties go to the diagonal, then to a missing word. */
function alignWords(reference: readonly string[], output: readonly string[]): [Edit[], Edit[]] {
  const width = output.length + 1;
  const costs = new Int32Array((reference.length + 1) * width);
  const diagonal = (i: number, j: number): number =>
    costs[(i - 1) * width + j - 1] + Number(reference[i - 1] !== output[j - 1]);
  for (let i = 0; i <= reference.length; i++) {
    for (let j = 0; j < width; j++)
      costs[i * width + j] =
        i * j === 0 ? i + j : Math.min(diagonal(i, j), costs[(i - 1) * width + j] + 1, costs[i * width + j - 1] + 1);
  }
  const edits = [reference, output].map((words) => words.map((): Edit => "alone")) as [Edit[], Edit[]];
  for (let [i, j] = [reference.length, output.length]; i > 0 && j > 0; ) {
    if (costs[i * width + j] === diagonal(i, j)) {
      [i, j] = [i - 1, j - 1];
      edits[0][i] = edits[1][j] = reference[i] === output[j] ? "kept" : "replaced";
    } else if (costs[i * width + j] === costs[(i - 1) * width + j] + 1) i--;
    else j--;
  }
  return edits;
}

/** Sorts the errors of one sentence. Words are paired in place first, then by form anywhere, then by lemma. */
export function classifyErrors(reference: readonly Lemmatised[], output: readonly Lemmatised[]): WordErrors {
  const edits = alignWords(
    reference.map(({ form }) => form),
    output.map(({ form }) => form),
  );
  const [wanted, given] = [reference, output].map((words, side) =>
    words.map((word, i) => {
      const edit = edits[side][i];
      const alone = side === 0 ? "missing" : "extra";
      const error: ErrorClass | undefined = edit === "kept" ? undefined : edit === "replaced" ? "lexical" : alone;
      return { ...word, error: error as ErrorClass | undefined, open: edit !== "kept" };
    }),
  );
  for (const [field, error] of [
    ["form", "reordering"],
    ["lemma", "inflection"],
  ] as const) {
    for (const word of wanted.filter(({ open }) => open)) {
      const partner = given.find((other) => other.open && other[field] === word[field]);
      for (const paired of partner ? [word, partner] : []) Object.assign(paired, { error, open: false });
    }
  }
  return { reference: wanted.map(({ error }) => error), output: given.map(({ error }) => error) };
}
