import { displayName, InputError, plural, seededRandom, shuffle } from "@morphgrid/common";
import { type Example, LONGEST_FORM, type Query, readExamples } from "./examples.ts";
import { familiesOf } from "./families.ts";
import type { ExampleSettings } from "./settings.ts";

export interface PreparedExamples {
  parts: Record<"train" | "dev" | "test" | "unlabelled", Example[]>;
  /** Of the training and unlabelled examples. */
  dropped: { overlap: number; long: number };
  /** Set if examples were held out of a file whose rows seldom share a word, so that lemmas cannot be told. */
  splitsLemmas: boolean;
}

function questionOf({ source, attributes }: Query): string {
  return `${source}\t${attributes.toSorted().join(" ")}`;
}

function pairOf({ source, target }: Example): string {
  return `${source}\t${target}`;
}

export function isTooLong({ source, target }: Pick<Example, "source" | "target">): boolean {
  return Math.max(source.length, target.length) > LONGEST_FORM;
}

/** Reads and splits the examples. Only training and unlabelled ones are ever left out. A pair that is labelled is not unlabelled too. */
export async function prepareExamples(settings: ExampleSettings): Promise<PreparedExamples> {
  const { size, splitSeed } = settings;
  const families = shuffle(familiesOf(await readExamples(settings.train)), seededRandom(splitSeed));
  const scattered = 2 * families.filter(({ length }) => length === 1).length > families.length;
  const splitsLemmas = scattered && [settings.dev, settings.test].some((input) => typeof input !== "string");
  async function heldOut(input: ExampleSettings["test"]): Promise<Example[]> {
    if (typeof input === "string") return readExamples(input);
    const drawn: Example[][] = [];
    for (let count = 0; count < input.holdOut && families.length > 0; count += drawn[drawn.length - 1].length)
      drawn.push(families.pop() as Example[]);
    return drawn.flat();
  }
  const [test, dev] = [await heldOut(settings.test), await heldOut(settings.dev)];

  const dropped = { overlap: 0, long: 0 };
  function usable(examples: readonly Example[], overlaps: (example: Example) => boolean): Example[] {
    const kept = examples.filter((example) => {
      const fault = isTooLong(example) ? "long" : overlaps(example) && "overlap";
      if (fault) dropped[fault]++;
      return !fault;
    });
    return shuffle(kept, seededRandom(splitSeed));
  }
  const questions = new Set([...dev, ...test].map(questionOf));
  const all = usable(families.flat(), (example) => questions.has(questionOf(example)));
  if (all.length < (size === "all" ? 1 : size))
    throw new InputError(
      `${displayName(settings.train)}: ${plural(all.length, "example")} ${all.length === 1 ? "is" : "are"} left ` +
        `for training, apart from dev and test${size === "all" ? "" : `, but corpus.size is ${size}`}.`,
    );
  if (dev.every(isTooLong)) throw new InputError(`Every dev word is over ${LONGEST_FORM} characters long.`);

  const train = size === "all" ? all : all.slice(0, size);
  const labelled = new Set(train.map(pairOf));
  const answers = new Set([...dev, ...test].map(({ target }) => target));
  const extra = await Promise.all([settings.unlabelled ?? []].flat().map((path) => readExamples(path, false)));
  const unlabelled = usable(
    extra.flat().flatMap((example) => (labelled.has(pairOf(example)) ? [] : { ...example, attributes: [] })),
    ({ source, target }) => answers.has(source) || answers.has(target),
  );
  return { parts: { train, dev, test, unlabelled }, dropped, splitsLemmas };
}
