import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinLines, readJson, readLines, sum, writeJson } from "@morphgrid/common";
import { detokenize, joinParts, type Sentence, type SentenceHabits, sentenceFinder } from "@morphgrid/corpora";
import { CODEC_FILE } from "./codec.ts";
import { type Platform, writeJob } from "./jobs.ts";
import type { TranslationRequest, Translations } from "./translate.ts";
import type { JobHooks } from "./worker-process.ts";
import type { RunJob } from "./workers.ts";

export type ModelSource = { name: string; revision?: string } | { folder: string };

/** All that the worker needs to make a pretrained model ready for a corpus. */
export interface PretrainedDescription {
  source: ModelSource;
  parameters: number;
  /** The token of each language, if the model has such. */
  codes: { source?: string; target?: string };
  prefix: string;
  /** Each further token, with the ids from whose mean it starts. */
  added?: [string, number[]][];
}

/** A pretrained model's codec. Its tokenizer is the worker's, so it has only what is done to text before that. */
export interface PretrainedCodec {
  pretrained: PretrainedDescription;
  text: { letters: string; sentences?: SentenceHabits };
}

export function writePretrainedCodec(folder: string, codec: PretrainedCodec): void {
  writeJson(join(folder, CODEC_FILE), { format: 2, ...codec });
}

export function readPretrainedCodec(folder: string): PretrainedCodec | undefined {
  const data = readJson<PretrainedCodec>(join(folder, CODEC_FILE));
  return data.pretrained ? data : undefined;
}

export async function translatePretrained(
  { text }: PretrainedCodec,
  { model, sentences, decoding, scratch }: TranslationRequest,
  runJob: RunJob,
  hooks?: JobHooks,
): Promise<Translations> {
  const findStarts = text.sentences && sentenceFinder(text.sentences);
  function partsOf({ words, spaces }: Sentence): string[] {
    const starts = words.length > 0 ? [0, ...(findStarts?.({ words, spaces }) ?? [])] : [];
    return starts.map((start, i) =>
      detokenize({ words: words.slice(start, starts[i + 1]), spaces: spaces.slice(start) }).trim(),
    );
  }
  const inputs = sentences.map(partsOf);
  writeFileSync(join(scratch, "input.txt"), joinLines(inputs.flat()));
  writeJob(scratch, { task: "translatePretrained", model, decoding });
  const { unknown, ...platform } = await runJob<Platform & { unknown: number }>(scratch, hooks);
  const outputs = await readLines(join(scratch, "output.txt"));
  let next = 0;
  return {
    lines: inputs.map((parts) => joinParts(parts.map(() => outputs[next++].normalize()))),
    variants: [],
    unknownRate: (100 * unknown) / (sum(sentences.map(({ words }) => words.length)) || 1),
    unseen: [],
    platform,
  };
}
