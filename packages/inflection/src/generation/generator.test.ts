import { seededRandom, sum } from "@morphgrid/common";
import { tokenize } from "@morphgrid/corpora";
import { readSupplied } from "@morphgrid/tagging";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith, folderWith } from "../../../../tests/support/files.ts";
import { evaluateGenerator } from "./evaluate.ts";
import { FormGenerator, trainGenerator } from "./generator.ts";
import { learnClasses } from "./loglinear/classes.ts";
import { contextOf } from "./loglinear/context.ts";
import { listFeatures } from "./loglinear/listing.ts";
import type { LogLinear } from "./loglinear/model.ts";
import { REPRESENTATIONS } from "./representations.ts";
import { generationSchema, generatorSettings } from "./settings.ts";
import { fromAnalysis, fromPieces, type StemmedSentence, spellLike } from "./words.ts";

const random = seededRandom(1);
const pick = (table: object) => Object.entries(table)[Math.floor(random() * Object.keys(table).length)];

/** `ni|li|*soma` is a word with two prefixes. */
function stemmed(line: string, language = "sw"): StemmedSentence {
  const words = line.split(" ").map((word) => {
    const pieces = word.split("|");
    const stemAt = Math.max(
      0,
      pieces.findIndex((piece) => piece.startsWith("*")),
    );
    return fromPieces(
      pieces.map((piece) => piece.replace("*", "")),
      stemAt,
      language,
    );
  });
  return { words, spaces: ["", ...words.slice(1).map(() => " "), ""] };
}

async function train(pairs: string[][], settings: object, monolingual: string[] = [], language = "sw") {
  const folder = folderWith();
  const [sources, targets] = [
    pairs.map(([source]) => tokenize(source)),
    pairs.map(([, line]) => stemmed(line, language)),
  ];
  const text = {
    languages: { source: "en", target: language },
    sources,
    targets,
    monolingual: monolingual.map((line) => stemmed(line, language)),
  };
  await trainGenerator(text, generatorSettings(generationSchema.parse(settings)), folder);
  return { generator: await FormGenerator.load(folder), sources, targets };
}

const SWAHILI = Array.from({ length: 600 }, () => {
  const [subject, tense, verb, object] = [
    { I: "ni", we: "tu", they: "wa" },
    { did: "li", will: "ta", now: "na" },
    { read: "soma", see: "ona", like: "penda", buy: "nunua" },
    { books: "vitabu", fish: "samaki", tea: "chai" },
  ].map(pick);
  return [
    [subject, tense, verb, object].map(([word]) => word).join(" "),
    `${subject[1]}|${tense[1]}|*${verb[1]} ${object[1]}`,
  ];
});

test("the log-linear model learns prefixes from the source, and says which features choose them", async () => {
  const { generator, sources, targets } = await train(SWAHILI, {});
  expect(evaluateGenerator(generator, sources, targets)).toMatchObject({ accuracy: 100, oracle: 100, coverage: 50 });
  expect(generator.generate("Soma  vitabu, NASA!", tokenize("We did read books, NASA!"))).toBe(
    "Tulisoma  vitabu, NASA!",
  );
  const model = generator.chooser as LogLinear;
  expect(
    sum(
      model
        .inflecting(sources[0])("soma", 2)
        .map(({ chance }) => chance),
    ),
  ).toBeCloseTo(1, 9);
  expect(listFeatures(model, 1).find(({ affix }) => affix === "prefix li")?.features[0].feature).toMatch(/=did/);
});

test("an unknown stem and an unaligned one stay, and are counted", async () => {
  const { generator } = await train(SWAHILI, {});
  expect(["soma imba", ""].map((line) => generator.generate(line, tokenize("")))).toEqual(["soma imba", ""]);
  expect(generator.counts).toEqual({ stems: 2, unknown: 1, unaligned: 1 });
  const long = Array(1500).fill("soma").join(" ");
  expect(generator.generate(long, tokenize("I read"))).toBe(long);
});

const FINNISH = Array.from({ length: 300 }, () => {
  const [verb, noun] = [
    { asun: ["ssa", "ssä"], tulen: ["sta", "stä"] },
    { talo: 0, kylä: 1, koulu: 0 },
  ].map(pick);
  return ["", `${verb[0]} iso|${verb[1][0]} ${noun[0]}|${verb[1][noun[1]]}`];
});

test("the CRF gives hanging stems their suffixes, in harmony, and leaves other words alone", async () => {
  const { generator } = await train(FINNISH, { target: "segments", model: "crf" }, ["metsä|stä", "metsä|ssä"], "fi");
  const lines = [
    "Tulen isoˍ ˍsta kyläˍ.",
    "asun isoˍ metsäˍ",
    "asun iso taloˍ ˍsta autoˍ",
    "ˍssa talo ˍn ˍ",
    "<unk> ˍstaˍ ˍkin, taloˍ <unk> 5 ˍssa.",
  ];
  expect(lines.map((line) => generator.generate(line, tokenize("")))).toEqual([
    "Tulen isosta kylästä.",
    "asun isossa metsässä",
    "asun iso talosta auto",
    "ssa talon",
    "<unk>, <unk> 5ssa.",
  ]);
});

test("any text survives being written as segments and read again", async () => {
  const { generator } = await train(FINNISH, { target: "segments" });
  const text = fc.string({ unit: fc.constantFrom(..."ab İˍˎ-'1.😀\u0301"), maxLength: 14 });
  fc.assert(
    fc.property(text, (line) => {
      const { words, spaces } = tokenize(line);
      const written = REPRESENTATIONS.segments.write(
        { words: words.map((word) => fromPieces([...word], 0, "tr")), spaces },
        "tr",
      );
      expect(generator.generate(written, tokenize(""))).toBe(line);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ["Kupin", "kuppi", "Kuppi", ["Kup", "in"]],
  ["İstiyor", "iste", "İste", ["İst", "iyor"]],
  ["Tom'a", "Tom", "Tom", ["Tom'a"]],
  ["on", "olla", "olla", ["on"]],
  ["ettei", "että ei", "ettei", ["ettei"]],
])("%s of the lemma %s", (form, lemma, stem, pieces) => {
  const word = fromAnalysis(form, { lemma, upos: "X", feats: "_" }, "tr");
  expect([REPRESENTATIONS.stems.write({ words: [word], spaces: ["", ""] }, "tr"), word.pieces]).toEqual([stem, pieces]);
});

test.each([
  ["EU", "eu:n", "EU:n"],
  ["TALO", "talossa", "TALOSSA"],
  ["iPhone", "iphonen", "iPhonen"],
  ["İste", "istiyor", "İstiyor"],
  ["Soma", "nilisoma", "Nilisoma"],
  ["talo", "talossa", "talossa"],
])("the stem %s spells %s as %s", (stem, form, expected) => {
  expect(spellLike(stem, form, stem === "İste" ? "tr" : "fi")).toBe(expected);
});

test("a supplied tree gives features, across multiword tokens", async () => {
  const rows = [
    "1 I PRON 4 nsubj",
    "2-3 didn't _ _ _",
    "2 did AUX 4 aux",
    "3 n't PART 2 advmod",
    "4 read VERB 0 root",
  ].map((row) => {
    const [id, form, upos, head, relation] = row.split(" ");
    return [id, form, "_", upos, "_", "_", head, relation, "_", "_"].join("\t");
  });
  const [sentence] = await (await readSupplied([fileWith(rows)]))(["I didn't read"]);
  const context = contextOf(sentence, "en", new Map());
  expect(context(2)).toEqual(
    expect.arrayContaining(["child(nsubj)=i", "child(aux)=didn't", "children=2", "source tag VERB"]),
  );
  expect(context(0)).toEqual(expect.arrayContaining(["parent=read", "relation=nsubj", "siblings=1"]));
});

test("word classes follow how words are used", () => {
  const classes = learnClasses(
    SWAHILI.map(([source]) => source.split(" ")),
    4,
  );
  const groups = ["I we they", "did will now", "read see like buy", "books fish tea"];
  expect(
    new Set(groups.map((words) => [...new Set(words.split(" ").map((word) => classes.get(word)))].join())),
  ).toEqual(new Set("0123"));
});
