import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith, sharedData } from "../../../../tests/support/files.ts";
import { listAttributes, parseAttributes } from "./attributes.ts";
import { formatQueries, parseQuery, readExamples } from "./examples.ts";
import { familiesOf } from "./families.ts";
import { prepareExamples } from "./prepare.ts";
import { examplesSchema } from "./settings.ts";

const ROWS = [
  ["ev", "N;PL", "evler"],
  ["göz", "N;ESS;SG", "gözde"],
  ["yardım etmek", "V;PST", "yardım etti"],
];
const EXPECTED = ROWS.map(([source, tags, target]) => ({ source, target, attributes: tags.split(";") }));
const quoted = (delimiter: string) => ROWS.map((row) => row.map((cell) => `"${cell}"`).join(delimiter));
const tsv = ROWS.map((row) => row.join("\t"));

test.each([
  ["SIGMORPHON", tsv],
  ["task 2", ROWS.map((row) => ["N;SG", ...row].join("\t"))],
  ["UniMorph", ROWS.flatMap(([lemma, tags, form]) => [`${lemma}\t${form}\t${tags}`, ""])],
  ["UniMorph with segments", ROWS.map(([lemma, tags, form]) => `${lemma}\t${form}\t${tags}\t${lemma}|x`)],
  ["BOM and CRLF", `\uFEFF${tsv.join("\t\r\n")}`],
  ["small letters", tsv.map((line) => line.toLowerCase())],
  ["title and header", ["Turkish words", "LEMMA\tTAGS\tFORM", "\t\t", ...tsv]],
  ["another header", ["input\tunimorph\toutput", ...tsv]],
  ["spaces between tags", tsv.map((line) => line.replaceAll(";", " "))],
  ["title", ["Turkish words, 2016", ...tsv]],
  ["commas", ROWS.map((row) => row.join(", "))],
  ["quoted semicolons", ["lemma;tags;form", ...quoted(";")]],
  ["quoted tabs", quoted("\t")],
])("%s gives the same examples", async (_, content) => {
  expect(await readExamples(fileWith(content))).toEqual(EXPECTED);
});

test.each([
  [[...tsv, "el\tN;PL", ...tsv], ":4: 2 columns where other rows have 3"],
  [["el\tN;PL", ...tsv, ...tsv], ":1: 2 columns"],
  [[...tsv, "el\t\teller", ...tsv], ":4: the attributes are missing"],
  [[...tsv, 'el\tN;PL\t"eller', ...tsv], ":4: Quote Not Closed"],
  [["ev\tevler", "göz\tgözler"], ":1: expected a word, its attributes and a form"],
  [["ev;N;PL;evler", "göz;N;SG;göz"], ":1: expected a word"],
  [[...tsv, "el\teller\tN;PL", ...tsv], ":4: the attributes are in another column"],
  [[""], "holds no examples"],
])("%j is refused", async (lines, message) => {
  await expect(readExamples(fileWith(lines))).rejects.toThrow(message);
});

test("every language of SIGMORPHON 2016 is read whole, with exclusive types", async (context) => {
  for (const [file, count] of [
    ["maltese-task3-dev.gz", 2400],
    ["navajo-task3-dev", 1598],
    ["turkish-task2-train.gz", 12800],
  ] as const) {
    const examples = await readExamples(sharedData(context, `sigmorphon2016/${file}`));
    expect(examples).toHaveLength(count);
    const { attributes, types } = listAttributes(examples.map((example) => example.attributes));
    expect(new Set(types).size).toBe(new Set(attributes.map((attribute) => attribute.split("=")[0])).size);
  }
});

test("attributes that occur together are of different types", () => {
  const { attributes, types } = listAttributes([["N", "SG", "PL"], ["N", "SG"], ["V"]]);
  expect(Object.fromEntries(attributes.map((name, i) => [name, types[i]]))).toEqual({ N: 0, V: 0, SG: 1, PL: 2 });
});

test("queries survive writing and reading", () => {
  const query = fc.record({
    source: fc.stringMatching(/^[a-zğ;=]([a-z ]*[a-z])?$/),
    attributes: fc.uniqueArray(fc.stringMatching(/^([a-z]+=)?[A-Z{/}+]+$/)),
  });
  fc.assert(
    fc.property(query, (own) => void expect(parseQuery(formatQueries([own]).slice(0, -1))).toEqual(own)),
    { seed: 1 },
  );
  expect(parseQuery("yardım etmek pos=v, tense=pst")).toEqual({
    source: "yardım etmek",
    attributes: ["pos=V", "tense=PST"],
  });
});

test("held-out lemmas are unseen, and no answer is among the unlabelled words", async () => {
  const lines = Array.from(
    { length: 90 },
    (_, i) => `w${i % 30}x${Math.floor(i / 30)}\tN;PL\tw${i % 30}x${Math.floor(i / 30) + 1}`,
  );
  const train = fileWith([...lines, `${"a".repeat(300)}\tN;PL\tb`]);
  const given = { train, unlabelled: train, dev: { holdOut: 10 }, test: fileWith(lines.slice(0, 2)) };
  const { parts } = await prepareExamples(examplesSchema.parse(given));
  const lemmasOf = (part: "train" | "dev") => new Set(parts[part].map(({ source }) => source.split("x")[0]));
  expect(familiesOf(parts.dev).map(({ length }) => length)).toEqual([3, 3, 3, 3]);
  expect([...lemmasOf("dev")].filter((lemma) => lemmasOf("train").has(lemma))).toEqual([]);
  expect(parts.train.map(({ source }) => source)).not.toContain("w0x0");
  expect(parts.unlabelled.length).toBeLessThan(3);
  const smaller = await prepareExamples(examplesSchema.parse({ ...given, size: 5 }));
  expect(smaller.parts.train).toEqual(parts.train.slice(0, 5));
  expect(smaller.parts.unlabelled.length).toBeGreaterThan(60);
  expect(smaller.parts.unlabelled.map(({ source }) => source)).not.toContain("w0x1");
  await expect(readExamples(fileWith(["evler\t10", "ev\t7"]), false)).rejects.toThrow("without counts");
});

test.each([
  ["V;NOM(2,PL);ACC(3,SG)", "V NOM NOM(2) NOM(PL) ACC ACC(3) ACC(SG)"],
  ["v; nom (2; sg); acc(3, pl)", "V NOM NOM(2) NOM(SG) ACC ACC(3) ACC(PL)"],
  ["N;DAT（PL）", "N DAT DAT(PL)"],
  ["N;ACC(SG;PSS(1;PL));DEF", "N ACC ACC(SG) ACC(PSS) ACC(PSS(1)) ACC(PSS(PL)) DEF"],
])("the nested features of %s keep their places, also when they are read again", (text, expected) => {
  expect(parseAttributes(text)).toEqual(expected.split(" "));
  expect(parseAttributes(expected)).toEqual(expected.split(" "));
});
