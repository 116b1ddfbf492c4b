import { InputError, isBlank, joinLines } from "@morphgrid/common";
import type { SegmentedWord } from "./train.ts";

/* Morfessor's text model: comments, and a line such as `3 ev + ler` for each word. */

const HEADER = "# Morfessor Baseline segmentations";
const WORD = /^([1-9]\d*) ([^ ]+(?: \+ [^ ]+)*) *$/s;

export function formatSegmentations(words: readonly SegmentedWord[]): string {
  const lines = words.map(({ count, morphs }) => ({ word: morphs.join(""), line: `${count} ${morphs.join(" + ")}` }));
  return joinLines([HEADER, ...lines.sort((a, b) => (a.word < b.word ? -1 : 1)).map(({ line }) => line)]);
}

function isComment(line: string): boolean {
  return line.startsWith("#") || isBlank(line);
}

export function looksLikeSegmentations(lines: readonly string[]): boolean {
  if (/^# .*Morfessor/.test(lines[0] ?? "")) return true;
  return !/^#(version:|morphgrid )/.test(lines[0]) && lines.some((line) => line.includes(" + ") && WORD.test(line));
}

export function parseSegmentations(lines: readonly string[], name: string): SegmentedWord[] {
  return lines.flatMap((line, i) => {
    if (isComment(line)) return [];
    const match = WORD.exec(line);
    if (!match) throw new InputError(`${name}:${i + 1}: expected a count and morphs, as in "3 ev + ler".`);
    return [{ count: Number(match[1]), morphs: match[2].split(" + ") }];
  });
}
