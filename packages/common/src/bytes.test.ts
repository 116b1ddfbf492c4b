import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { archive } from "../../../tests/support/archives.ts";
import { fileWith } from "../../../tests/support/files.ts";
import { joinLines, readLines } from "./lines.ts";

const LINES = Array.from({ length: 90_000 }, (_, i) => `järvi ${i}`);
const TEXT = joinLines(LINES);

test.each([
  ["xz", "a.xz", { a: TEXT }],
  ["xz", "joined.xz", { a: joinLines(LINES.slice(0, 9)), b: joinLines(LINES.slice(9)) }],
  ["zip", "a.ZIP", { "folder/a": TEXT, "__MACOSX/folder/._a": "x" }],
  ["zip", "a.zip#b", { a: "other", b: TEXT }],
  ["tar.gz", "a.tar.gz#x/b", { "./a": TEXT.toUpperCase(), "./x/b": TEXT, "./c": "other" }],
] as const)("reads %s as %s, and refuses it when it is cut short", async (kind, path, files) => {
  const [name, member] = path.split("#");
  const bytes = archive(kind, files);
  const read = (content: Buffer) => readLines(fileWith(content, name) + (member ? `#${member}` : ""));
  expect(await read(bytes)).toEqual(LINES);
  await expect(read(bytes.subarray(0, bytes.length * 0.8))).rejects.toThrow(new RegExp(`${name}.*cut short`));
});

test("a changed byte in a zip file is noticed", () => {
  const bytes = archive("zip", { a: "one two\n" });
  bytes.write("six", bytes.indexOf("two"));
  return expect(readLines(fileWith(bytes, "a.zip"))).rejects.toThrow(/checksum is wrong/);
});

test("says which members there are", async () => {
  const path = fileWith(archive("zip", { "train.en": "a", "train.fi": "b" }), "a.zip");
  await expect(readLines(path)).rejects.toThrow(/holds 2 files. Name one/);
  await expect(readLines(`${path}#tran.fi`)).rejects.toThrow(/Did you mean "train.fi"/);
});

test("reading an archive writes nothing, whatever its members are called", async () => {
  const path = fileWith(archive("tar.gz", { "../outside": "a\n" }), "inner/a.tgz");
  expect(await readLines(path)).toEqual(["a"]);
  expect(readdirSync(dirname(dirname(path)), { recursive: true })).toEqual(["inner", "inner/a.tgz"]);
});
