import { pathToFileURL } from "node:url";
import { InputError, shippedPath } from "@morphgrid/common";
import { type Languages, openCorpus, type PairInput, type Part } from "@morphgrid/corpora";
import { stringify } from "yaml";

export interface TemplateValues extends Partial<Record<Part, string[]>> {
  preset: string;
  source?: string;
  target?: string;
  /** Turns a path into one relative to the new file. */
  relate(path: string): string;
}

function inputOf(part: Part, [first, second, ...others]: readonly string[]): PairInput {
  if (others.length > 0)
    throw new InputError(`--${part} takes one file with both languages, or a source file and a target file.`);
  return second ? { source: first, target: second } : first;
}

async function countPairs(input: PairInput, languages: Languages): Promise<number> {
  let count = 0;
  for await (const pairs of (await openCorpus(input, languages)).read()) count += pairs.length;
  return count;
}

function inline(value: unknown): string {
  return stringify([value], { collectionStyle: "flow", lineWidth: 0, blockQuote: false }).trim().slice(1, -1).trim();
}

/** The commented experiment file that `init` writes. It reads the corpus, to size the held-out sets. */
export async function experimentTemplate(values: TemplateValues): Promise<string> {
  const { preset, source = "en", target = "fi", relate } = values;
  const pairs = values.train ? await countPairs(inputOf("train", values.train), { source, target }) : Infinity;
  const given = (part: Part): PairInput | undefined => values[part] && inputOf(part, values[part].map(relate));
  const train = given("train") ?? { source: `train.${source}`, target: `train.${target}` };
  const dev = given("dev") ?? { holdOut: Math.min(1000, Math.ceil(pairs / 20)) };
  const test = given("test") ?? { holdOut: Math.min(2000, Math.ceil(pairs / 10)) };
  return `# yaml-language-server: $schema=${pathToFileURL(shippedPath("dist", "experiment.schema.json"))}
extends: ${inline(preset)} # tiny suits a CPU; small and base are for GPUs

# Paths are relative to this file. Each part is one file with both languages, or { source: FILE, target: FILE }.
# dev and test may also be { holdOut: N }: that many pairs, drawn from train.
corpus:
  source: ${inline(source)}
  target: ${inline(target)}
  train: ${inline(train)}
  dev: ${inline(dev)}
  test: ${inline(test)}

# Every run trains until it has converged: until doubling its training would gain under 1 point on dev.
training:
  # maxEpochs: 10 # A quick first look. Take it out again, and the runs go on from where they stopped.

# Any setting can be an axis: a list of values, or a map of label to value.
grid:
  segmentation:
    bpe: { method: bpe }
    dropout: { method: bpe, dropout: 0.1 }
    char: { method: char }
    # volt: { method: volt } # "morphgrid segment learn --help" lists all methods.
  # corpus.size: [5000, 20000, all]
  # corpus.reverse: [false, true]

# Each cell gets the values that are best for it on dev. "tune: none" is quicker, but a ranking may then turn on them.
tune:
  model.dropout: [0.1, 0.3]
  segmentation.merges: [500, 2000] # in the cells that have this setting

# Seeds are added to a cell for as long as its verdict is open.
seeds: { min: 3, max: 8 }

baseline: { segmentation: bpe }
`;
}
