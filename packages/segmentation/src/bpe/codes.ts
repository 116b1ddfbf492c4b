import { InputError, joinLines } from "@morphgrid/common";
import type { Merge } from "./symbols.ts";

const HEADER = "#version: 0.2";

/** The content of a subword-nmt codes file. */
export interface Codes {
  merges: Merge[];
  /** In version 0.1, which has no header, the end of a word is a symbol of its own. */
  separateEnd: boolean;
}

/** A space keeps a CR inside a word from becoming part of the line end. */
export function formatCodes(merges: readonly Merge[]): string {
  return joinLines([HEADER, ...merges.map((merge) => merge.join(" ").replace(/\r$/, "\r "))]);
}

/** As a model of Hugging Face's tokenizers. With no merges, it cuts between all characters. */
export function tokenizerOfMerges(merges: readonly Merge[]): { model: object } {
  const characters = [...new Set(merges.flat().join(""))].flatMap((one) => [one, `${one}</w>`]);
  const tokens = new Set(["<unk>", ...characters, ...merges.flatMap(([left, right]) => [left, right, left + right])]);
  const vocab = Object.fromEntries([...tokens].map((token, id) => [token, id]));
  return { model: { type: "BPE", unk_token: "<unk>", end_of_word_suffix: "</w>", vocab, merges } };
}

function fieldsOf(line: string): string[] {
  return line.split(" ").filter((field) => field !== "");
}

/** Without a header, only the first merge tells: it can only be of two characters. */
export function looksLikeCodes(firstLine: string): boolean {
  return firstLine.startsWith("#version:") || /^. (?:.|.?<\/w>) *$/su.test(firstLine);
}

export function parseCodes(lines: readonly string[], name: string): Codes {
  const version = /^#version:\s*(\S*)/.exec(lines[0])?.[1];
  if (version !== undefined && version !== "0.1" && version !== "0.2") {
    throw new InputError(`${name}:1: unknown version "${version}" of the BPE codes format.`);
  }
  const merges = lines.flatMap((line, i): Merge[] => {
    const fields = fieldsOf(line);
    if (fields.length === 0 || (i === 0 && version)) return [];
    if (fields.length !== 2) throw new InputError(`${name}:${i + 1}: a merge is two symbols with a space between.`);
    return [[fields[0], fields[1]]];
  });
  return { merges, separateEnd: version !== "0.2" };
}
