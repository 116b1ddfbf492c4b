import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeText, lemmaOf, StreamReader } from "./stream.ts";

const read = (...lines: string[]) => {
  const reader = new StreamReader("stream");
  const tokens = lines.flatMap((line) => reader.read(line));
  reader.end();
  return tokens;
};

test("escaped text comes back, as surface, as lemma and between units", () => {
  const text = fc.string({ unit: fc.constantFrom(..."[]{}^$/\\@<>*+#a 😀"), minLength: 1 });
  fc.assert(
    fc.property(text, text, text, (surface, lemma, between) => {
      const [unit, rest] = read(`^${escapeText(surface)}/${escapeText(lemma)}<n>$${escapeText(between)}`);
      expect([unit, rest]).toEqual([{ surface, readings: [expect.any(String)] }, between]);
      expect(lemmaOf((unit as { readings: string[] }).readings[0])).toBe(lemma);
    }),
  );
});

test("unknown words have no readings, and formatting is left out, over several lines too", () => {
  expect(read("[<p ^", String.raw`\] $>][[b]]^xy/*xy$ ^hala ere/hala<adv>+ere# x$`)).toEqual([
    { surface: "xy", readings: [] },
    " ",
    { surface: "hala ere", readings: ["hala<adv>+ere# x"] },
  ]);
});

test("what is left open is an error with its line", () => {
  expect(() => read("", "^a/a<n>^b/b<n>$")).toThrow('stream:2: a "^" has no "$"');
  expect(() => read("^a/a<n>$", "[", "^b/b<n>$")).toThrow('stream:2: a "[" has no "]"');
});
