import { join } from "node:path";
import { expect, test } from "vitest";
import { fileWith, folderWith } from "../../../tests/support/files.ts";
import { readPairs } from "./pairs.ts";
import type { PairInput } from "./settings.ts";

async function read(input: PairInput): Promise<string[][]> {
  const rows: string[][] = [];
  for await (const pairs of readPairs(input, { source: "en", target: "fi" })) {
    rows.push(...pairs.filter((pair) => pair.source || pair.target).map((pair) => [pair.source, pair.target]));
  }
  return rows;
}

function aligned(source: string, target: string): PairInput {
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
  ["a title and no header", ["My corpus", ...ROWS]],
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
  [["1\ta\tb", "2\tc\td"], /:1: 3 columns, and no header/],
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
