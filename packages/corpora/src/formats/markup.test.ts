import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { fileWith, need } from "../../../../tests/support/files.ts";
import { readRows as read } from "../../../../tests/support/pairs.ts";
import { python } from "../../../../tests/support/python.ts";

const unit = (texts: Record<string, string>) =>
  `<tu>${Object.entries(texts)
    .map(([code, text]) => `<tuv xml:lang="${code}"><seg>${text}</seg></tuv>`)
    .join("")}</tu>`;
const memory = (...units: string[]) => fileWith(`<tmx><body>${units.join("\n")}</body></tmx>`, "a.tmx");
const xliff = (body: string) =>
  fileWith(`<xliff><file source-language="en" target-language="fi">${body}</file></xliff>`, "a.xlf");

test.each([
  ['yö<ph type="lb">\\par</ph>aamu', "yö aamu"],
  ["yö <ph>&lt;br /&gt;</ph> aamu", "yö aamu"],
  ['y<bpt i="1">&lt;b&gt;</bpt>ö<ept i="1">&lt;/b&gt;</ept>', "yö"],
])("in TMX, %s is %s", async (fi, text) => expect(await read(memory(unit({ en: "x", fi })))).toEqual([["x", text]]));

test("a translation memory gives one script, and the region that was asked for", async () => {
  const labels = ["sr-Cyrl", "sr", "sr-Latn", "sr-Latn-RS", "pt", "pt-PT", "pt-BR", "de-AT", "de-DE"];
  const file = memory(...labels.map((label) => unit({ en: "x", [label]: label })));
  const taken = async (target: string) => (await read(file, { source: "en", target })).map((pair) => pair[1]);
  expect(await taken("sr-Latn")).toEqual(["sr-Latn", "sr-Latn-RS"]);
  expect(await taken("sr")).toEqual(["sr-Cyrl", "sr"]);
  expect(await taken("pt-BR")).toEqual(["pt-BR"]);
  expect(await taken("de")).toEqual(["de-AT", "de-DE"]);
  await expect(taken("de-CH")).rejects.toThrow(/no pairs of en and de-CH; the file has .*de-AT/);
});

test("XLIFF gives finished segments, without deleted text", async () => {
  const segment = (id: number, text: string) => `<mrk mtype="seg" mid="${id}">${text}</mrk>`;
  const file = xliff(`
<trans-unit><source>A. B. C.</source><seg-source><g>${segment(1, "A.")} ${segment(2, "B.")}</g> ${segment(3, "C.")}</seg-source>
<target>${segment(3, 'Se<mrk mtype="x-sdl-deleted">ee</mrk><mrk mtype="x-sdl-added">e</mrk>.')} ${segment(2, "")} ${segment(1, "Aa.")}</target></trans-unit>
<trans-unit><source>R<x equiv-text="&amp;"/>D</source><target>yö<x ctype="lb"/>aamu<x equiv-text="&lt;b&gt;"/></target></trans-unit>
<trans-unit><source>Open</source><target state="needs-review-translation" state-qualifier="fuzzy-match">Sulje</target></trans-unit>
<trans-unit><source>Save</source><target state="final" state-qualifier="fuzzy-match">Tallenna</target></trans-unit>
<unit><segment><source>a<ph subType="xlf:lb"/>b</source><target>c<cp hex="000B"/>d</target></segment></unit>`);
  expect(await read(file)).toEqual([
    ["A.", "Aa."],
    ["C.", "See."],
    ["R&D", "yö aamu"],
    ["Save", "Tallenna"],
    ["a b", "c d"],
  ]);
});

test("escapes in PO files mean what they do to gettext", async (context) => {
  need(context, existsSync("/usr/bin/msgfmt"), "gettext");
  const header = String.raw`"Language: fi\nContent-Type: text/plain; charset=UTF-8\n"`;
  const file = fileWith(
    ['msgid ""', `msgstr ${header}`, 'msgid "a"', String.raw`msgstr "y\303\266 \xc3\xa4 \\303 \042"`],
    "a.po",
  );
  await execa`msgfmt ${file} -o ${file}.mo`;
  const expected = python(
    'import gettext\nresult = gettext.GNUTranslations(open(data, "rb")).gettext("a")',
    `${file}.mo`,
  );
  expect(await read(file)).toEqual([["a", expected]]);
  expect(expected).toBe('yö ä \\303 "');
});

test("WMT's XML gives the segments that sacreBLEU takes from it", async () => {
  const version = (name: string, rest: string, texts: string[]) =>
    `<${name} ${rest}><p>${texts.map((text, i) => `<seg id="${i + 1}">${text}</seg>`).join("")}</p></${name}>`;
  const document = (rest: string, sources: string[], references: string[]) =>
    `<doc origlang="en" ${rest}>${version("src", 'lang="en"', sources)}${version("ref", 'lang="fi" translator="A"', references)}</doc>`;
  const file = fileWith(
    `<dataset>${document('id="a"', ["dog", "cat", "cow"], ["koira", ""])}${document('id="b" testsuite="s"', ["hen"], ["FILLER"])}</dataset>`,
    "a.xml",
  );
  const theirs = python(
    "from sacrebleu.dataset.wmt_xml import WMTXMLDataset as D\nresult = D._unwrap_wmt21_or_later(data)",
    file,
  );
  expect(await read(file)).toEqual([["dog", "koira"]]);
  expect([theirs.src, theirs["ref:A"]]).toEqual([["dog"], ["koira"]]);
});

test("verses marked <range> are merged on both sides", async () => {
  const source = fileWith(["A.", "B.", "C.", "D. E.", "<range>"]);
  const target = fileWith(["a. b. c.", "<range>", "<range>", "d.", "e."]);
  expect(await read({ source, target })).toEqual([
    ["A. B. C.", "a. b. c."],
    ["D. E.", "d. e."],
  ]);
});
