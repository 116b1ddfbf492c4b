import { expect, test } from "vitest";
import { fileWith } from "../../../../tests/support/files.ts";
import { readRows as read } from "../../../../tests/support/pairs.ts";

const INDONESIAN = { source: "en", target: "id" };

test.each([
  "Finnish (fi),English (en)",
  "Source [fi],Target [en]",
  "suomi,English",
  "text_fi,text_en",
  "sentence_fin_Latn,sentence_eng_Latn",
  "Finnish (revised),English text",
  "Translation,en-GB",
])("understands the header %s", async (header) =>
  expect(await read(fileWith([header, "järvi,lake"], "a.csv"))).toEqual([["lake", "järvi"]]),
);

test.each([
  ["id,source,target", "1,lake,danau"],
  ["id,en,Indonesian", "1,lake,danau"],
  ["id,en,id", "1,lake,danau"],
  ["id,en", "danau,lake"],
])("under %s, row numbers are not Indonesian", async (...lines) =>
  expect(await read(fileWith(lines, "a.csv"), INDONESIAN)).toEqual([["lake", "danau"]]),
);

test("ids never stand in for a language that a file lacks", async () => {
  await expect(read(fileWith(["id,en,ms", "s1,lake,tasik"], "a.csv"), INDONESIAN)).rejects.toThrow(
    /a.csv:1: .*holds ids/,
  );
  const record = '{"id": 7, "en": "lake", "ms": "tasik"}';
  await expect(read(fileWith([record], "a.jsonl"), INDONESIAN)).rejects.toThrow(/a.jsonl:1: "id" holds an id/);
});

test("a header that is half understood is refused, unless the columns are named", async () => {
  const file = fileWith(["Finnisch,English", "järvi,lake"], "a.csv");
  await expect(read(file)).rejects.toThrow(/a.csv:1: the header names no column for fi/);
  expect(await read({ file, columns: [2, 1] })).toEqual([["lake", "järvi"]]);
});

test("a column of another script or region is not taken", async () => {
  const file = fileWith(["en\tpt-PT\tsr-Cyrl", "bus\tautocarro\tаутобус"]);
  for (const target of ["pt-BR", "sr-Latn"])
    await expect(read(file, { source: "en", target })).rejects.toThrow(`names no column for ${target}`);
  expect(await read(file, { source: "en", target: "pt" })).toEqual([["bus", "autocarro"]]);
});

test("a spreadsheet's quoting is seen however late it starts, and so is that it is none", async () => {
  const plain = Array.from({ length: 30_000 }, (_, i) => `line ${i}\trivi ${i}`);
  const quoted = '"a ""b"""\t"c ""d"""';
  expect((await read(fileWith([...plain, quoted]))).at(-1)).toEqual(['a "b"', 'c "d"']);
  expect((await read(fileWith([quoted, ...plain, '5" nail\tnaula'])))[0]).toEqual(quoted.split("\t"));
});
