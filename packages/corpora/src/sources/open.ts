import { isArchive, listMembers } from "@morphgrid/common";
import { readAligned } from "../formats/aligned.ts";
import { formatOf, pairReaderFor } from "../formats/formats.ts";
import type { Pair } from "../formats/reader.ts";
import type { Languages } from "../languages.ts";
import type { PairInput, PlainInput } from "../settings.ts";
import { inDocuments } from "./documents.ts";
import type { DownloadWatcher } from "./download.ts";
import { readElementMessages } from "./element.ts";
import { pivotPairs } from "./pivot.ts";
import { fetchFile, fetchFlores, fetchOpus, findMosesPair } from "./public.ts";
import { mergeRanges } from "./ranges.ts";

/** One file of pairs, or one set of line-aligned files: the unit that lines are counted in, and that is checked. */
export interface Bitext {
  name: string;
  languages: Languages;
  /** Whether its blank lines hold places that other files count on. */
  lineAligned: boolean;
  /** How often each of its pairs is trained on, if not once. */
  weight?: number;
  read(onUntranslated?: () => void): AsyncGenerator<Pair[]>;
}

export interface CorpusPair extends Pair {
  bitext: Bitext;
}

/** Says which pairs of a bitext to leave out. */
export type PairFilter = (pair: CorpusPair) => boolean;

/** All that an input names, fetched and ready to be read any number of times. */
export interface Corpus {
  name: string;
  bitexts: Bitext[];
  /** `skip` sees the bitexts' own pairs, before any pivoting. `onSkip` hears once of each that it leaves out. */
  read(skip?: PairFilter, onSkip?: (pair: CorpusPair) => void): AsyncGenerator<CorpusPair[]>;
}

function aligned(paths: readonly string[], languages: Languages, name = paths.join(" and ")): Bitext {
  return { name, languages, lineAligned: true, read: () => readAligned(paths) };
}

function withDocuments(bitext: Bitext, path: string): Bitext {
  return { ...bitext, read: (onUntranslated) => inDocuments(bitext.read(onUntranslated), path, bitext.name) };
}

async function openBitext(input: PlainInput, languages: Languages, watcher: DownloadWatcher): Promise<Bitext> {
  if (typeof input === "string" || "url" in input) return openBitext({ file: input }, languages, watcher);
  if ("documents" in input && input.documents)
    return withDocuments(
      await openBitext({ ...input, documents: undefined }, languages, watcher),
      await fetchFile(input.documents, languages.source, watcher),
    );
  if ("opus" in input)
    return aligned(await fetchOpus(input, languages, watcher), languages, `OPUS ${input.opus} ${input.version}`);
  if ("flores" in input)
    return aligned(await fetchFlores(input.flores, languages, watcher), languages, `FLORES-200 ${input.flores}`);
  if ("dataset" in input)
    return { name: input.dataset, languages, lineAligned: false, read: await readElementMessages(languages, watcher) };
  if ("source" in input) {
    const paths = [await fetchFile(input.source, languages.source, watcher)];
    for (const target of [input.target].flat()) paths.push(await fetchFile(target, languages.target, watcher));
    const bitext = aligned(paths, languages);
    return formatOf(paths[0]) === "sgml" ? withDocuments(bitext, paths[0]) : bitext;
  }
  let path = await fetchFile(input.file, languages.source, watcher);
  if (await isArchive(path)) {
    const names = (await listMembers(path)).filter((name) => !/(^|\/)(README|LICEN[CS]E)[^/]*$/i.test(name));
    if (names.length !== 1) return aligned(findMosesPair(path, names, languages), languages, path);
    path = `${path}#${names[0]}`;
  }
  const reader = pairReaderFor(path, input.format);
  const read = (onUntranslated = (): void => {}): AsyncGenerator<Pair[]> =>
    reader(path, { languages, columns: input.columns, onUntranslated });
  return { name: path, languages, lineAligned: false, read };
}

export async function openCorpus(
  input: PairInput,
  languages: Languages,
  watcher: DownloadWatcher = {},
): Promise<Corpus> {
  if (Array.isArray(input)) {
    const parts: Corpus[] = [];
    for (const part of input) {
      const { corpus, weight } =
        typeof part === "object" && "weight" in part ? part : { corpus: part, weight: undefined };
      parts.push(await openCorpus(corpus, languages, watcher));
      for (const bitext of parts[parts.length - 1].bitexts) bitext.weight = weight;
    }
    return {
      name: parts.map(({ name }) => name).join(", "),
      bitexts: parts.flatMap(({ bitexts }) => bitexts),
      async *read(skip, onSkip) {
        for (const part of parts) yield* part.read(skip, onSkip);
      },
    };
  }
  if (typeof input === "object" && "pivot" in input) {
    const first = await openCorpus(input.corpora[0], { source: input.pivot, target: languages.source }, watcher);
    const second = await openCorpus(input.corpora[1], { source: input.pivot, target: languages.target }, watcher);
    return {
      name: `${first.name} joined through ${input.pivot} with ${second.name}`,
      bitexts: [...first.bitexts, ...second.bitexts],
      read: (skip, onSkip) =>
        pivotPairs([first.read(skip), first.read(skip, onSkip)], second.read(skip, onSkip), input.pivot),
    };
  }
  const given = await openBitext(input, { source: languages.source, target: languages.target }, watcher);
  const bitext: Bitext = { ...given, read: (onUntranslated) => mergeRanges(given.read(onUntranslated)) };
  return {
    name: bitext.name,
    bitexts: [bitext],
    async *read(skip, onSkip) {
      for await (const batch of bitext.read()) {
        const pairs = batch.map(({ line, source, target, alternatives, document }) => ({
          line,
          source,
          target,
          alternatives,
          document,
          bitext,
        }));
        if (skip && onSkip) for (const pair of pairs.filter(skip)) onSkip(pair);
        yield skip ? pairs.filter((pair) => !skip(pair)) : pairs;
      }
    },
  };
}
