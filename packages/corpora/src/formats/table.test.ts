import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith, folderWith } from "../../../../tests/support/files.ts";
import { readRows as read } from "../../../../tests/support/pairs.ts";
import { python } from "../../../../tests/support/python.ts";
import { awkwardLine } from "../../../../tests/support/text.ts";

function aligned(source: string, target: string) {
  const folder = folderWith({ "a.en": source, "a.fi": target });
  return { source: join(folder, "a.en"), target: join(folder, "a.fi") };
}

const PAIRS = [
  ['Say "hi".', 'Sano "hei".'],
  ["Yes, sir.", "Kyllä."],
];
const ROWS = PAIRS.map((pair) => pair.join("\t"));

test.each([
  ["nothing special", ROWS],
  ["a header", ["en\tfi", ...ROWS]],
  ["a title and a header in words", ["My corpus", "", "English\tFINNISH", ...ROWS]],
  ["ids and scores", ROWS.map((row, i) => `s${i}\t${row}\t0,${i}`)],
  ["a header in another order", ["id\tfin_Latn\teng", ...PAIRS.map(([en, fi], i) => `${i}\t${fi}\t${en}`)]],
  ["empty rows and cells", [`${ROWS[0]}\t\t`, "", "\t", `${ROWS[1]}\t`]],
  ["a spreadsheet's quoting", ['"Say ""hi""."\t"Sano ""hei""."', '"Yes, sir."\tKyllä.']],
])("reads a TSV file with %s", async (_, lines) => expect(await read(fileWith(lines))).toEqual(PAIRS));

test("quotation marks are text unless the file is plainly quoted", async () => {
  expect(await read(fileWith(['"Go."\t"Mene."', "a\tb"]))).toEqual([
    ['"Go."', '"Mene."'],
    ["a", "b"],
  ]);
});

test("reads the chosen columns", async () => {
  expect(await read({ file: fileWith(PAIRS.map(([en, fi]) => `${fi}\t7\t${en}`)), columns: [3, 1] })).toEqual(PAIRS);
});

test.each([
  [["a;b", "c;d"], /:1: no tabs/],
  [["My corpus", ...ROWS], /:1: 1 column where/],
  [["x\ta\tb", "y\tc\td"], /:1: 3 columns, and no header/],
  [[...ROWS, "alone", ...ROWS], /:3: 1 column where other rows have 2/],
  [[...ROWS, "a\tb\tc", ...ROWS], /:3: 3 columns where other rows have 2/],
])("refuses an ambiguous table, naming the line", (lines, message) =>
  expect(read(fileWith(lines))).rejects.toThrow(message),
);

test("other line separators do not shift aligned files", async () => {
  expect(await read(aligned("rain\u2028again\ncold\rnight\n", "sade\nyö\n\n"))).toEqual([
    ["rain\u2028again", "sade"],
    ["cold\rnight", "yö"],
  ]);
});

test("unequal files are an error with both counts", () =>
  expect(read(aligned("a\n".repeat(200_001), "bbb\n".repeat(400)))).rejects.toThrow(
    /a\.en has 200,001 lines, .*a\.fi has 400 lines/,
  ));

test("reads what Python's csv module writes, with any separator", async () => {
  const cell = awkwardLine.map((text) => `x${text.replaceAll("\r", "")}`);
  const rows = fc.sample(fc.tuple(cell, cell), 2500);
  const files = python(
    `
import csv, io
result = []
for delimiter, quoting in ((",", csv.QUOTE_MINIMAL), (";", csv.QUOTE_MINIMAL), ("\\t", csv.QUOTE_ALL)):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows(data)
    result.append(out.getvalue())`,
    rows,
  );
  for (const text of files) expect(await read(fileWith(text, "pairs.CSV"))).toEqual(rows);
});

test("a space typed after each comma is no part of the text", async () => {
  expect(await read(fileWith(["en, fi", 'yes, "no, niin"'], "a.csv"))).toEqual([["yes", "no, niin"]]);
});

test("a CSV file may have a title, and line breaks in its cells; errors give the real line", async () => {
  const lines = ["Corpus, part 1", "", "note;Target;Source", 'a;"yksi', 'kaksi";one, two'];
  expect(await read(fileWith(lines, "a.csv"))).toEqual([["one, two", "yksi kaksi"]]);
  await expect(read(fileWith([...lines, "b;c;d;e"], "a.csv"))).rejects.toThrow(/a.csv:6: 4 columns/);
  await expect(read(fileWith([...lines, 'b;c "d";e'], "a.csv"))).rejects.toThrow(
    /a.csv:6: a quotation mark is out of place/,
  );
  await expect(read(fileWith(["a,b;c", "d,e;f"], "a.csv"))).rejects.toThrow(/could be the separator/);
});
