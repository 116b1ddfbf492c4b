import { canonicalJson, InputError, mapValues } from "@morphgrid/common";
import {
  type CorpusFacts,
  DICTIONARIES,
  direction,
  LETTERS_FILE,
  mapFiles,
  type Spelling,
  setNames,
} from "@morphgrid/corpora";
import { type ExampleSettings, mapExampleFiles } from "@morphgrid/inflection";
import type { Key } from "@morphgrid/pipeline";
import type { Manifest } from "@morphgrid/store";
import type { ResolvedCell } from "../config/cell.ts";
import type { Planner } from "../steps/planner.ts";

export const READING = "what the corpus holds, once it has been read";

/** Dev, test or a further test set. */
export interface PlannedSet {
  name: string;
  /** Its source side alone, so that a corrected reference is not translated again. */
  sources: Key<"sources">;
  testset: Key<"testset">;
  /** The sentences that it was given with, and the positions of those that are left out. */
  size: number;
  without?: number[];
  /** How its references were spelt. Output is written likewise. */
  spelling?: Spelling;
}

export interface PlannedData {
  label: string;
  corpus: Key<"corpus" | "examples">;
  /** The cleaned training pairs, monolingual text and the dev set: all that a model may depend on. */
  data: Key<"data" | "mix">;
  sets: PlannedSet[];
}

export function filesOf(manifest: Manifest | undefined, pattern: RegExp): Record<string, string> {
  return Object.fromEntries(Object.entries(manifest?.files ?? {}).filter(([name]) => pattern.test(name)));
}

/** Plans a step that takes some of another's files, which are known only when that one has finished. */
export function planExcerpt<Kind extends "data" | "sources" | "testset" | "tags">(
  planner: Planner,
  kind: Kind,
  label: string,
  from: Key<"corpus" | "examples" | "annotate" | "screen">,
  pattern: RegExp,
  without?: number[],
): Key<Kind> {
  const [manifest] = planner.consult(READING, [from]) ?? [];
  const files = manifest ? filesOf(manifest, pattern) : { [pattern.source]: "" };
  const dictionaries = manifest?.facts.dictionaries ? DICTIONARIES : undefined;
  return planner.assuming(manifest, () =>
    planner.add(kind as "data", label, { files, without, dictionaries }, { from }),
  ) as Key<Kind>;
}

export function planExamples(planner: Planner, label: string, settings: ExampleSettings): Key<"examples"> {
  return planner.add("examples", label, (identify) => mapExampleFiles(settings, (path) => identify(path)), {});
}

type Reading = Pick<PlannedData, "label" | "corpus"> & { names: string[] };

function planReading(planner: Planner, cell: ResolvedCell): Reading {
  const names = setNames(cell.corpus);
  if (cell.task === "reinflection")
    return {
      label: "of words",
      names,
      corpus: planExamples(planner, "of words", { ...cell.corpus, unlabelled: undefined }),
    };
  const [{ source, target }, { size }] = [direction(cell.corpus), cell.corpus];
  const label = `${source}→${target}${size === "all" ? "" : ` (${size})`}`;
  const corpus = planner.add("corpus", label, (identify) => mapFiles(cell.corpus, (path) => identify(path)), {});
  return { label, names, corpus };
}

const partPattern = (name: string, endings = String.raw`\w+`): RegExp =>
  new RegExp(String.raw`^((${name})\.${endings}|${LETTERS_FILE})$`);

/** For each further test set, by its content: the sentences that any cell has in its training text. */
function findSeen(manifests: readonly Manifest[]): Map<string, number[]> {
  const seen = new Map<string, number[]>();
  for (const manifest of manifests) {
    for (const [name, positions] of Object.entries((manifest.facts as Partial<CorpusFacts>).seen ?? {})) {
      const content = canonicalJson(filesOf(manifest, partPattern(name)));
      if (positions.length > 0)
        seen.set(
          content,
          [...new Set([...(seen.get(content) ?? []), ...positions])].sort((a, b) => a - b),
        );
    }
  }
  return seen;
}

/** Plans the reading of all these cells' corpora, and gives what each cell trains and is tested on. */
export function planData(planner: Planner, cells: readonly ResolvedCell[]): (cell: ResolvedCell) => PlannedData {
  const corpusOf = (cell: ResolvedCell): string => JSON.stringify(cell.corpus);
  const distinct = Object.fromEntries(cells.map((cell) => [corpusOf(cell), cell]));
  const readings = mapValues(distinct, (cell) => planReading(planner, cell));
  const all = planner.consult(
    READING,
    Object.values(readings).map(({ corpus }) => corpus),
  );
  const seen = findSeen(all ?? []);

  function planSet({ label, corpus }: Reading, name: string): PlannedSet {
    const [manifest] = planner.consult(READING, [corpus]) ?? [];
    const { pairs = {}, seen: further = {}, spellings = {} } = (manifest?.facts ?? {}) as Partial<CorpusFacts>;
    const without = seen.get(canonicalJson(filesOf(manifest, partPattern(name))));
    if (without && without.length === pairs[name])
      throw new InputError(`Every sentence of the test set "${name}" also occurs in the training text.`);
    return planner.assuming(all || !(name in further), () => ({
      name,
      sources: planExcerpt(planner, "sources", `${label}, ${name}`, corpus, partPattern(name, "source"), without),
      testset: planExcerpt(planner, "testset", `${label}, ${name}`, corpus, partPattern(name), without),
      size: pairs[name] ?? 0,
      without,
      spelling: spellings[name],
    }));
  }

  const planned = mapValues(readings, (reading) => ({
    ...reading,
    data: planExcerpt(
      planner,
      "data",
      reading.label,
      reading.corpus,
      partPattern("train|dev|monolingual", "(source|target)"),
    ),
    sets: reading.names.map((name) => planSet(reading, name)),
  }));
  return (cell) => planned[corpusOf(cell)];
}
