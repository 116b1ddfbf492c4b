import { detokenize, formatSentence, readTreebank, tokenize } from "@morphgrid/corpora";
import fc from "fast-check";
import { expect, test } from "vitest";
import { basqueAnalyser, fileWith } from "../../../../tests/support/files.ts";
import { row } from "../../../../tests/support/treebank.ts";
import { Analyser } from "../apertium/analyser.ts";
import { readDocument } from "../tagger/documents.ts";
import { fromAnalyser, fromStream } from "./analysed.ts";
import { readSupplied } from "./supplied.ts";

const EVDEYDI = [
  "# text = evdeydi.",
  row("1-2 evdeydi", "SpaceAfter=No"),
  row("1 evde ev NOUN Number=Sing|Case=Loc 0"),
  row("2 ydi i AUX Tense=Past 1"),
  row("2.1 o o PRON"),
  row("3 . . PUNCT _ 1"),
];

test("a multiword token is one word with its head's tags, and an empty node adds nothing", async () => {
  const annotate = await readSupplied([
    fileWith([...EVDEYDI, "", row("1-2 del"), row("1 de de ADP _ 2"), row("2 el el DET _ 0")]),
  ]);
  const [first, empty, last] = await annotate(["evdeydi.", "", " del"]);
  expect(first).toMatchObject({
    words: ["evdeydi", "."],
    spaces: ["", "", ""],
    analyses: [{ lemma: "ev", upos: "NOUN", feats: "Case=Loc|Number=Sing" }, { upos: "PUNCT" }],
  });
  expect(empty).toEqual({ words: [], spaces: [""], analyses: [] });
  expect(last.analyses).toMatchObject([{ upos: "DET" }]);
});

test.each([
  [EVDEYDI.slice(0, -1), /tags.conllu:2: the tokens end before the corpus's sentence "evdeydi."/],
  [[...EVDEYDI, row("4 ! ! PUNCT")], /tags.conllu:7: the token "!" does not line up with/],
  [EVDEYDI.toSpliced(3, 1), /tags.conllu:5: word 3 stands where word 2 should: a row is missing/],
  [EVDEYDI.slice(0, 3), /tags.conllu:2: the sentence ends before this multiword token does/],
  [[...EVDEYDI, ...EVDEYDI], /tags.conllu:8: word 1 stands where word 4 should: an empty line is missing/],
  [[row("1 başka başka ADJ")], /tags.conllu: no sentence is the corpus's "evdeydi."/],
  [[row("1 evdeydi"), row("2 .")], /tags.conllu:1: no word has a tag/],
])("tags that do not line up are an error with file and line (%#)", async (lines, message) => {
  await expect(
    readSupplied([fileWith(lines, "tags.conllu")]).then((annotate) => annotate(["evdeydi."])),
  ).rejects.toThrow(message);
});

test("sentences that differ only in their spaces each get their own tokens", async () => {
  const rows = [row("1 Hiç _ ADV"), row("2 bir _ NUM"), "", row("1 Hiçbir _ DET")];
  const sentences = await (await readSupplied([fileWith(rows)]))(["Hiçbir", "Hiç bir"]);
  expect(sentences.map(({ analyses }) => analyses.map(({ upos }) => upos))).toEqual([["DET"], ["ADV", "NUM"]]);
});

test("a stream without surface forms is refused", async () => {
  await expect(fromStream(fileWith(["^ev<n><pl>$"]), "tr")).rejects.toThrow("apertium-tagger needs -p");
});

test("any cut of a line into supplied tokens gives the line back, in words without spaces", async () => {
  const token = fc
    .string({ unit: fc.constantFrom(..."ab<>@￭😀. \u00a0"), minLength: 1, maxLength: 4 })
    .filter((text) => text.trim() !== "");
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(token, fc.constantFrom("", " ", "\t ")), { minLength: 1, maxLength: 5 }),
      async (tokens) => {
        const rows = tokens.map(([form], i) => row(`${i + 1} FORM x X`).replace("FORM", () => form));
        const line = tokens.flat().join("");
        const [sentence] = await (await readSupplied([fileWith(rows)]))([line]);
        expect(detokenize(sentence)).toBe(line);
        expect(sentence.words.filter((word) => !/^(￭|[^\s￭]+)$/.test(word))).toEqual([]);
        expect(sentence.analyses).toHaveLength(sentence.words.length);
      },
    ),
    { numRuns: 60 },
  );
});

async function formatted(sentences: ReturnType<typeof readTreebank>): Promise<string> {
  let text = "";
  for await (const batch of sentences) text += batch.map(formatSentence).join("");
  return text;
}

test("CoNLL-U is written as it was read, and raw text becomes CoNLL-U line for line", async () => {
  expect(await formatted(readDocument(fileWith(EVDEYDI)))).toBe(`${EVDEYDI.join("\n")}\n\n`);
  const conllu = await formatted(readDocument(fileWith(["talo.", "", "# järvi"])));
  expect(conllu.split("\n\n")).toEqual([
    ["# sent_id = 1", "# text = talo.", row("1 talo", "SpaceAfter=No"), row("2 .")].join("\n"),
    "# sent_id = 2\n# text = ",
    ["# sent_id = 3", "# text = # järvi", row("1 #"), row("2 järvi")].join("\n"),
    "",
  ]);
  expect(await formatted(readTreebank(fileWith(conllu)))).toBe(conllu);
});

test("a saved stream gives each word its commonest reading, and else the simplest", async () => {
  const stream = [
    "^yaz/yaz<v><imp>$ ^yaz/yaz<n><nom>$ ^yaz/yaz<n><nom>$",
    "^ılık/ıl<v><ger>/ılık<adj>+i<cop>/ılık<adj>$ ^x/*x$",
  ];
  const [{ analyses }] = await (await fromStream(fileWith(stream), "tr"))(["yaz ILIK x!"]);
  expect(analyses.map((one) => Object.values(one).join(" "))).toEqual([
    "yaz n nom",
    "ılık adj _",
    "x unknown _",
    "! punct _",
  ]);
});

test("a real analyser tags every word, reserved characters included", async (context) => {
  const lines = ["Etxean 3/4 kg [taze] ^ $5 <yeni> dago.", ""];
  const [first, empty] = await fromAnalyser(await Analyser.read(basqueAnalyser(context)))(lines);
  expect(first.words).toEqual(tokenize(lines[0]).words);
  expect(first.analyses).toHaveLength(first.words.length);
  expect(first.analyses[0]).toMatchObject({ lemma: "etxe", upos: "n" });
  expect(first.analyses[first.words.indexOf("yeni")]).toEqual({ lemma: "yeni", upos: "unknown", feats: "_" });
  expect(empty.words).toEqual([]);
});
