import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, readJson, withFiles, writeJson } from "@morphgrid/common";
import { hasUnspacedScript, INVISIBLE, NEEDLESS, type Spelling, wordPattern } from "@morphgrid/corpora";
import { loadSegmenter } from "@morphgrid/segmentation";
import { CODEC_FILE, type CodecData } from "./codec.ts";
import { writeJob } from "./jobs.ts";
import { readPretrainedCodec } from "./pretrained.ts";
import { workerPath } from "./python.ts";
import type { DecodingSettings } from "./settings.ts";
import type { RunJob } from "./workers.ts";

/** The same pattern for Oniguruma, which Hugging Face's tokenizers use. */
function foreign({ source }: RegExp): { Regex: string } {
  const escaped = source.replace(/\\u\{(\w+)\}|\\u(\w{4})/g, (_, long, short) => `\\x{${long ?? short}}`);
  return { Regex: escaped.replaceAll("{sc=", "{").replaceAll("{RI}", "{Regional_Indicator}") };
}

/** A tokenizer that only spells text canonically and finds its words. */
function wordFinder(letters: string): object {
  const remove = (pattern: RegExp): object => ({ type: "Replace", pattern: foreign(pattern), content: "" });
  return {
    normalizer: {
      type: "Sequence",
      normalizers: [remove(INVISIBLE), { type: "NFC" }, remove(NEEDLESS), { type: "NFC" }],
    },
    pre_tokenizer: { type: "Split", pattern: foreign(wordPattern(letters)), behavior: "Removed", invert: true },
    model: { type: "WordLevel", vocab: {}, unk_token: "" },
  };
}

/** What an export needs of one of our own models, besides its weights. */
function describeOwn(model: string): { text: NonNullable<CodecData["text"]>; tokenizer: object; settings: object } {
  const { tokens, sourceSegmenter, sourceSettings, sourcePieceCounts, sourceTags, longestSource, text } =
    readJson<CodecData>(join(model, CODEC_FILE));
  const segmenter = loadSegmenter(sourceSegmenter, sourceSettings, {
    pieceCounts: sourcePieceCounts && new Map(sourcePieceCounts),
  });
  if (!text) throw new InputError("it is of version 0.1.0, which read text otherwise; train it again");
  if (sourceTags) throw new InputError("it reads tags, and the tagger cannot go with it");
  if (!segmenter.asTokenizer)
    throw new InputError(
      "Hugging Face's tokenizers cannot hold its source segmenter; they can hold plain BPE, VOLT, unigram, aligned and characters",
    );
  const { wordStart = "", ...tokenizer } = segmenter.asTokenizer();
  if (tokens.filter(hasUnspacedScript).length > tokens.length / 10)
    throw new InputError("its words come from ICU's dictionaries, which cannot go with it");
  return {
    text,
    tokenizer,
    settings: { wordStart, spellsTarget: text.spellsTarget, longestPart: Math.max(2 * longestSource, 256) },
  };
}

/** Fills a folder with a model for CTranslate2, its tokenizers, and a script that translates with them as we do. */
export async function exportToCTranslate2(
  model: string,
  out: string,
  use: { decoding: DecodingSettings; spelling?: Spelling },
  runJob: RunJob,
): Promise<void> {
  const pretrained = readPretrainedCodec(model);
  const own = pretrained ? undefined : describeOwn(model);
  const { letters, sentences } = (pretrained ?? own)?.text ?? { letters: "" };
  const learnt = await withFiles([], (folder) => {
    writeJob(folder, { task: pretrained ? "exportPretrained" : "export", model, out });
    return runJob<object>(folder);
  });
  writeJson(join(out, "words.json"), wordFinder(letters));
  if (own) writeJson(join(out, "tokenizer.json"), own.tokenizer);
  writeJson(join(out, "settings.json"), { ...use, sentences, ...own?.settings, ...learnt });
  copyFileSync(workerPath("morphgrid_worker", "export", "translate.py"), join(out, "translate.py"));
}
