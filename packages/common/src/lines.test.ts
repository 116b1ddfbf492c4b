import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWith } from "../../../tests/support/files.ts";
import { awkwardLine } from "../../../tests/support/text.ts";
import { joinLines, readLines } from "./lines.ts";

test("only LF and CRLF end a line", async () => {
  expect(await readLines(fileWith("rain\u2028again\ncold\rnight\r\n\nend"))).toEqual([
    "rain\u2028again",
    "cold\rnight",
    "",
    "end",
  ]);
});

test("lines survive a BOM, CRLF and gzip", () =>
  fc.assert(
    fc.asyncProperty(fc.array(awkwardLine, { minLength: 1 }), async (lines) => {
      const text = `\ufeff${joinLines(lines).replaceAll("\n", "\r\n")}`;
      expect(await readLines(fileWith(gzipSync(text), "text.GZ"))).toEqual(lines);
    }),
    { numRuns: 50 },
  ));

test("characters and line ends may straddle chunks", async () => {
  const lines = Array.from({ length: 120_000 }, (_, i) => "қ😀".repeat(i % 5));
  expect(await readLines(fileWith(lines.join("\r\n")))).toEqual(lines);
});

test.each([
  ["Latin-1", Buffer.from(`${"ok\n".repeat(100_000)}j\xe4rvi\n`, "latin1"), "a.txt", /a\.txt:100001: not valid UTF-8/],
  ["UTF-16", Buffer.from("one\ntwo\n", "utf16le"), "a.txt", /a\.txt:1: not valid UTF-8/],
  ["CR line ends", "one\rtwo\r", "a.txt", /a\.txt:1: lines end in CR alone/],
  ["an endless line", `ok\n${"x".repeat(3 << 20)}`, "a.txt", /a\.txt:2: the line is over 1 MiB/],
  ["a cut gzip file", gzipSync("one\n".repeat(999)).subarray(0, 30), "a.gz", /a\.gz: the gzip file is cut short/],
  ["text named .gz", "one\n", "a.gz", /a\.gz: not a valid gzip file/],
])("names the cause for %s", (_, content, name, message) =>
  expect(readLines(fileWith(content, name))).rejects.toThrow(message),
);
