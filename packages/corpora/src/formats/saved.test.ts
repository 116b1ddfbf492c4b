// Files as spreadsheets, data hubs and packers save them, each written by a program that is not ours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { archive } from "../../../../tests/support/archives.ts";
import { toyPairs } from "../../../../tests/support/cli.ts";
import { fileWith, folderWith } from "../../../../tests/support/files.ts";
import { readRows as read } from "../../../../tests/support/pairs.ts";
import { python } from "../../../../tests/support/python.ts";

const PAIRS = [...toyPairs(12_000).map((pair) => pair.split("\t")), ['Say "hi" 🐟', 'Sano "hei" 𐐷']];
const folder = folderWith();
const saved = (name: string) => join(folder, name);

beforeAll(() => {
  python(
    `
import bz2, json, os, openpyxl, pyarrow as pa, pyarrow.parquet as pq
os.chdir(data["folder"])
pairs, result = data["pairs"], None
tsv = "".join(f"{a}\\t{b}\\n" for a, b in pairs)
def save(name, content): open(name, "wb").write(content)
save("a.tsv.bz2", bz2.compress(tsv[:999].encode()) + bz2.compress(tsv[999:].encode(), 1))
save("a.tsv.zst", pa.compress(tsv.encode(), "zstd", asbytes=True))
save("le.txt", tsv.replace("\\n", "\\r\\n").encode("utf-16"))
save("be.txt", ("\\ufeff" + tsv).encode("utf-16-be"))
save("bars.txt", tsv.replace("\\t", " ||| ").encode())
records = [{"id": i, "en": a, "fi": b} for i, (a, b) in enumerate(pairs)]
nested = [{"id": str(i), "translation": {"fi": b, "en": a}} for i, (a, b) in enumerate(pairs)]
save("flat.json", json.dumps(records * 1, indent=2).encode("utf-8-sig"))
save("nested.json", json.dumps(nested, ensure_ascii=False).encode())
pq.write_table(pa.Table.from_pylist(nested), "nested.parquet", row_group_size=5000)
pq.write_table(pa.Table.from_pylist(records), "flat.parquet", compression="zstd")
book = openpyxl.Workbook()
book.active.append(["About", "this corpus"])
sheet = book.create_sheet("Pairs")
for row in [["My corpus"], [], ["No.", "Finnish (fi)", "English (en)"]] + [[i, b, a] for i, (a, b) in enumerate(pairs)]: sheet.append(row)
book.save("a.xlsx")
sheet.delete_rows(4, len(pairs))
sheet.append([1, "yksi", 1])
book.copy_worksheet(sheet).title = "More"
book.save("two.xlsx")`,
    { folder, pairs: PAIRS },
  );
});

test.each(
  "a.tsv.bz2 a.tsv.zst le.txt be.txt bars.txt flat.json nested.json nested.parquet flat.parquet a.xlsx".split(" "),
)("%s reads as the clean file does", async (name) => expect(await read(saved(name))).toEqual(PAIRS));

test.each([
  ["a.tsv.bz2", /bzip2 file is damaged or cut short/],
  ["a.tsv.zst", /zstd file is damaged or cut short/],
  ["flat.json", /flat.json:\d+: the array is never closed/],
  ["flat.parquet", /not a whole Parquet file/],
  ["a.xlsx", /not an Excel workbook, or one that is damaged/],
])("%s, cut short, is refused", (name, message) =>
  expect(read(fileWith(readFileSync(saved(name)).subarray(0, -500), name))).rejects.toThrow(message),
);

test("of several sheets with pairs, one must be named", async () => {
  await expect(read(saved("two.xlsx"))).rejects.toThrow(/sheets Pairs, More\. Name one, as in ".*two.xlsx#Pairs"/);
  expect(await read(saved("two.xlsx#More"))).toEqual([["1", "yksi"]]);
  await expect(read(saved("two.xlsx#Moor"))).rejects.toThrow(/no sheet "Moor".*More/);
});

test("a fault in a JSON array has its line", async () => {
  await expect(read(fileWith(["[", '{"en": "a", "fi": "b"},', '{"en" "c"}', "]"], "a.json"))).rejects.toThrow(
    /a.json:3: /,
  );
  await expect(read(fileWith('[["a", "b"]]', "a.json"))).rejects.toThrow(/item 1 is not an object/);
});

test("a translation memory may be in UTF-16", async () => {
  const text = `\uFEFF<?xml version="1.0" encoding="UTF-16"?><tmx><body><tu><tuv xml:lang="en"><seg>lake</seg></tuv><tuv xml:lang="fi"><seg>järvi</seg></tuv></tu></body></tmx>`;
  expect(await read(fileWith(Buffer.from(text, "utf16le"), "a.tmx"))).toEqual([["lake", "järvi"]]);
});

test("tar is a language where the file is no archive", async () => {
  const cwd = folderWith({
    "a.es": ["agua"],
    "a.tar": ["ba'wí"],
    "b.tar.gz": archive("tar.gz", { "a.tar": "ba'wí\n" }),
  });
  await execa({ cwd })`gzip -k a.tar`;
  for (const name of ["a.tar", "a.tar.gz", "b.tar.gz", "b.tar.gz#a.tar"])
    expect(await read({ source: join(cwd, "a.es"), target: join(cwd, name) })).toEqual([["agua", "ba'wí"]]);
});
