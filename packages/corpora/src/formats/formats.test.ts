import { basename } from "node:path";
import { readLines } from "@morphgrid/common";
import { expect, test } from "vitest";
import { archive } from "../../../../tests/support/archives.ts";
import { fileWith, sharedData } from "../../../../tests/support/files.ts";
import { readRows } from "../../../../tests/support/pairs.ts";
import { python } from "../../../../tests/support/python.ts";
import { findLanguage } from "../languages.ts";

test.each(["tr", "TR", "tur", "tr-TR", "tur_Latn", "Turkish"])("%s names Turkish, and no other language", (label) => {
  expect(["tr", "tur_Latn", "tt", "tuk"].map((code) => findLanguage(["id", label], code))).toEqual([1, 1, -1, -1]);
});

test("script and region choose among variants of a language", () => {
  const labels = ["zho_Hans", "zho_Hant", "pt-PT", "pt-BR", "swh_Latn"];
  expect(["zh", "zh-TW", "pt_PT", "por-BR", "swa"].map((code) => findLanguage(labels, code))).toEqual([0, 1, 2, 3, 4]);
});

test.for([
  ["tmx/all.en-sw.tmx.gz", "eng", "swh_Latn", 3071],
  ["tmx/all.en-ta.tmx.gz", "ta", "en", 3071],
  ["xliff/focus-ios.fi.xliff", "en", "fi", 258],
  ["xliff/focus-ios.kk.xliff", "kaz", "en", 258],
  ["xliff/focus-ios.tr.xliff", "en-US", "tr-TR", 258],
  ["po/gnome-calculator.tr.po", "en", "tr", 786],
  ["po/gnome-calculator.fi.po", "fi", "en", 791],
  ["po/gnome-calculator.kk.po", "en", "kk", 791],
  ["jsonl/mafand.en-xho.dev.json", "en", "xh", 486],
  ["tsv/mafand.en-xho.dev.tsv", "en", "xh", 486],
  ["wmt-xml/florestest2021.xh-zu.all.xml.gz", "xh", "zu", 503],
] as const)("reads %s, and the same when it is saved otherwise", async ([file, source, target, count], context) => {
  const path = sharedData(context, `formats/${file}`);
  const rows = await readRows(path, { source, target });
  expect(rows).toHaveLength(count);
  const resaved = fileWith(
    `\ufeff${(await readLines(path)).join("\r\n")}\r\n\r\n`,
    basename(file, ".gz").toUpperCase(),
  );
  expect(await readRows(resaved, { source: target, target: source })).toEqual(rows.map((row) => row.toReversed()));
});

test("formats agree with the plain text that was published beside them", async (context) => {
  const at = (path: string) => sharedData(context, path);
  const trimmed = (rows: string[][]) => rows.map((row) => row.map((text) => text.trim().replace(/ +/g, " ")));
  const same = async (ours: Parameters<typeof readRows>[0], plain: typeof ours, source: string, target: string) =>
    expect(trimmed(await readRows(ours, { source, target }))).toEqual(trimmed(await readRows(plain)));
  await same(
    at("formats/tsv/mafand.en-xho.dev.tsv"),
    { source: at("mafand/en-xho/dev.en"), target: at("mafand/en-xho/dev.xho") },
    "en",
    "xh",
  );
  await same(
    at("formats/jsonl/mafand.en-xho.dev.json"),
    { source: at("mafand/en-xho/dev.en"), target: at("mafand/en-xho/dev.xho") },
    "en",
    "xh",
  );
  const wmt21 = at("wmt-outputs/wmt21-xh-zu/florestest2021.xh-zu");
  await same(
    at("formats/wmt-xml/florestest2021.xh-zu.all.xml.gz"),
    { source: `${wmt21}.src.xh`, target: `${wmt21}.ref.A.zu` },
    "xh",
    "zu",
  );
  const wmt17 = at("wmt-outputs/wmt17-en-fi/newstest2017");
  await same(
    { source: `${wmt17}-enfi-src.en.sgm.gz`, target: `${wmt17}-enfi-ref.fi.sgm.gz` },
    { source: `${wmt17}.eng.gz`, target: `${wmt17}.fin.gz` },
    "en",
    "fi",
  );
  const moses = at("formats/opus-moses/bible-uedin-v1.de-en");
  expect(await readRows({ source: `${moses}.de.gz`, target: `${moses}.en.gz` })).toHaveLength(16_000);
});

test("TMX agrees with Python's XML parser", async (context) => {
  const path = sharedData(context, "formats/tmx/all.en-ta.tmx.gz");
  const expected = python(
    `import gzip, xml.etree.ElementTree as xml
result = [[" ".join(seg.text.split()) for seg in unit.iter("seg")] for unit in xml.parse(gzip.open(data)).iter("tu")]`,
    path,
  );
  const rows = await readRows(path, { source: "en", target: "ta" });
  expect(rows.map((row) => row.map((text) => text.split(/\s+/).join(" ")))).toEqual(expected);
});

test("a treebank's tokens spell its sentences", async (context) => {
  const path = sharedData(context, "ud/UD_Turkish-IMST/tr_imst-ud-dev.conllu.gz");
  const bare = fileWith(
    (await readLines(path)).filter((line) => !line.startsWith("# text")),
    "bare.conllu",
  );
  const rows = await readRows({ source: path, target: bare });
  expect(rows).toHaveLength(1100);
  expect(rows.filter(([text, spelt]) => text !== spelt)).toEqual([]);
});

const tmx = (body: string) =>
  `<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><body>\n${body}\n</body></tmx>`;
const unit = (en: string, fi: string) =>
  `<tu><tuv xml:lang="FI-fi"><seg>${fi}</seg></tuv><tuv lang="en"><seg>${en}</seg></tuv></tu>`;

test.each([
  [
    "a.tmx",
    tmx(
      `${unit("A <bpt>&lt;b></bpt>big<ept>&lt;/b></ept>\n  <hi>&amp;</hi>", "<![CDATA[<iso>]]> &#228;")}<tu><tuv lang="en"><seg>x</seg></tuv></tu>`,
    ),
    [["A big &", "<iso> ä"]],
  ],
  [
    "a.xlf",
    `<xliff version="1.2"><file source-language="en" target-language="fi"><body><group>
      <trans-unit><source>A <g>b</g><x/></source><target>C</target><alt-trans><target>no</target></alt-trans></trans-unit>
      <trans-unit><source>D</source><target state="needs-translation">D</target></trans-unit>
      <trans-unit translate="no"><source>E</source><target>E</target></trans-unit>
      <trans-unit><source>F</source></trans-unit></group></body></file></xliff>`,
    [["A b", "C"]],
  ],
  [
    "a.xliff",
    `<x:xliff xmlns:x="urn:x" version="2.0" srcLang="fi" trgLang="en"><x:file><x:unit><x:segment><x:source>Yksi <x:pc>a</x:pc></x:source>
      <x:target>One</x:target></x:segment><x:ignorable><x:source> </x:source></x:ignorable></x:unit></x:file></x:xliff>`,
    [["One", "Yksi a"]],
  ],
  [
    "a.po",
    `msgid ""\nmsgstr "Language: fi_FI\\n"\n\nmsgid "a "\n"\\"b\\"\\n"\nmsgstr "c"\n\n#, fuzzy\nmsgid "d"\nmsgstr "guess"\n\nmsgid "e"\nmsgstr ""\n
msgctxt "x"\nmsgid "cat"\nmsgid_plural "cats"\nmsgstr[0] "kissa"\nmsgstr[1] "kissaa"\n\n#~ msgid "old"\n#~ msgstr "vanha"\n`,
    [
      ['a "b"', "c"],
      ["cat", "kissa"],
    ],
  ],
  [
    "a.xml",
    `<dataset><doc><src lang="en"><p><seg id="1">a</seg></p></src><hyp lang="fi"><p><seg id="1">no</seg></p></hyp>
      <ref lang="fi"><p><seg id="1">b</seg></p></ref><ref lang="fi"><p><seg id="1">c</seg></p></ref></doc></dataset>`,
    [["a", "b", "c"]],
  ],
  ["a.jsonl", '{"id": 1, "Target": "b\u2028", "Source": "a\\nz"}\n\n{"source": "c", "target": null}', [["a z", "b"]]],
])("reads the text, and only the text, of %s", async (name, text, rows) =>
  expect(await readRows(fileWith(text, name))).toEqual(rows),
);

test("SGML files are paired by their ids, with bare markup characters kept", async () => {
  const document = (id: string, text: string) => `<DOC docid="${id}">\n<p><seg id="1">${text}</seg></p>\n</DOC>`;
  const source = fileWith([document("x", "a & <b>"), document("y", "c")], "src.sgm");
  const target = fileWith([document("y", "C"), document("x", "A\nB")], "ref.sgm");
  expect(await readRows({ source, target })).toEqual([
    ["a & <b>", "A B"],
    ["c", "C"],
  ]);
});

test("a zip of Moses files is one corpus", async () => {
  const files = { README: "x", "T.en-fi.en": "a\n", "T.en-fi.fi": "b\n", "T.en-fi.xml": "<x/>" };
  expect(await readRows(fileWith(archive("zip", files), "en-fi.txt.zip"), { source: "fin", target: "eng" })).toEqual([
    ["b", "a"],
  ]);
});

const LAUGHS = `<!DOCTYPE tmx [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]>\n<tmx><body>${unit("&b;", "x")}</body></tmx>`;

test.each([
  ["a.tmx", tmx(`${unit("a", "b")}\n${unit("a & b", "c")}`), /a.tmx:5: malformed XML at column \d+/],
  ["a.tmx", tmx(unit("a", "b</tuv>")), /a.tmx:4: malformed XML/],
  ["a.tmx", tmx(unit("a", "b")).slice(0, -14), /a.tmx:4: the file ends inside <body>/],
  ["a.tmx", LAUGHS, /a.tmx:2: malformed XML .*entity/],
  ["a.tmx", Buffer.from(tmx(unit("a", "ä")), "latin1"), /a.tmx:4: not valid UTF-8/],
  ["a.tmx", tmx(unit("a", "b").replace("FI-fi", "sv")), /no pairs of en and fi; the file has sv, en/],
  ["a.tmx", `<tmx>${"<a>".repeat(200)}`, /nested over 100 deep/],
  ["a.xml", tmx(""), /a.xml:3: expected <dataset>, but the file starts with <tmx>/],
  ["a.po", 'msgid "a"\nmsgstr "b"\n\nmsgid "c "d""\n', /a.po:4: /],
  ["a.po", 'msgid ""\nmsgstr "Language: sv\\n"\n', /no pairs of en and fi; the file has sv/],
  ["a.json", '{\n"en": "a", "fi": "b"\n}', /a.json:1: not a JSON object/],
  ["a.conllu", "", /holds one language/],
])("explains a faulty %s", (name, content, message) =>
  expect(readRows(fileWith(content, name))).rejects.toThrow(message),
);

test.each([
  ["a.conllu", "# text = a\n1\ta\t_\n", /a.conllu:2: not a CoNLL-U row: 3 tab-separated fields instead of 10/],
  ["a.sgm", '<seg id="1">a\n<seg id="2">b</seg>\n', /a.sgm:1: this <seg> is never closed/],
])("explains a faulty %s", (name, content, message) => {
  const path = fileWith(content, name);
  return expect(readRows({ source: path, target: path })).rejects.toThrow(message);
});
