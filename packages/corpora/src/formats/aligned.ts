import { InputError, isBlank, plural } from "@morphgrid/common";
import { formatOf, readSentences, SEGMENT_FORMATS } from "./formats.ts";
import type { Pair, Segment } from "./reader.ts";

/** Test sets and treebanks name their sentences, and systems do not always keep them in order. */
async function* readByIds(paths: readonly string[]): AsyncGenerator<string[][]> {
  const files: Segment[][] = [];
  for (const path of paths) {
    const batches: Segment[][] = [];
    for await (const segments of SEGMENT_FORMATS[formatOf(path)](path)) batches.push(segments);
    files.push(batches.flat());
  }
  const texts = files.map((segments) => new Map(segments.map(({ id, text }) => [id, text])));
  const sameIds = texts.every(
    (byId, i) =>
      byId.size === files[0].length && files[i].length === byId.size && files[0].every(({ id }) => byId.has(id)),
  );
  if (sameIds) yield texts.map((byId) => files[0].map(({ id }) => byId.get(id) ?? ""));
  else yield* readInStep(paths);
}

function readTogether(paths: readonly string[]): AsyncGenerator<string[][]> {
  return paths.every((path) => formatOf(path) in SEGMENT_FORMATS) ? readByIds(paths) : readInStep(paths);
}

/**
 * Reads files in step: each batch holds the same lines of every file. Files of unequal length are
 * an error, unless all that one has over the others is blank lines at its end.
 */
async function* readInStep(paths: readonly string[]): AsyncGenerator<string[][]> {
  const readers = paths.map((path) => readSentences(path));
  const waiting: string[][] = paths.map(() => []);
  let taken = 0;
  try {
    while (true) {
      for (const [i, reader] of readers.entries()) {
        if (waiting[i].length === 0) waiting[i] = (await reader.next()).value ?? [];
      }
      const size = Math.min(...waiting.map((lines) => lines.length));
      if (size === 0) break;
      taken += size;
      yield waiting.map((lines) => lines.splice(0, size));
    }
    const counts = waiting.map((lines) => taken + lines.length);
    let surplus = !waiting.flat().every(isBlank);
    for (const [i, reader] of readers.entries()) {
      for await (const lines of reader) {
        counts[i] += lines.length;
        surplus ||= !lines.every(isBlank);
      }
    }
    if (surplus) {
      const lengths = paths.map((path, i) => `${path} has ${plural(counts[i], "line")}`);
      throw new InputError(`The files are not line-aligned: ${lengths.join(", ")}.`);
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return(undefined)));
  }
}

/** All lines of each of some line-aligned files. */
export async function readColumns(paths: readonly string[]): Promise<string[][]> {
  const distinct = [...new Set(paths)];
  const batches: string[][][] = [];
  for await (const batch of readTogether(distinct)) batches.push(batch);
  return paths.map((path) => batches.flatMap((batch) => batch[distinct.indexOf(path)]));
}

/** Pairs from a source file and one or more target files. */
export async function* readAligned(paths: readonly string[]): AsyncGenerator<Pair[]> {
  let line = 0;
  for await (const [sources, targets, ...others] of readTogether(paths)) {
    yield sources.map((source, i) => ({
      line: ++line,
      source,
      target: targets[i],
      alternatives: others.length > 0 ? others.map((lines) => lines[i]) : undefined,
    }));
  }
}
