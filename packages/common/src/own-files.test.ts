import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../tests/support/files.ts";
import { replaceOwnFiles } from "./own-files.ts";

const write = (folder: string, files: Record<string, string>) =>
  replaceOwnFiles(folder, new Map(Object.entries(files)));

test("our files are replaced and removed, and the user's stay", () => {
  const folder = folderWith({ "notes.md": "mine" });
  write(folder, { a: "1", "tables/b": "1", edited: "1" });
  writeFileSync(join(folder, "edited"), "mine");
  write(folder, { a: "2" });
  expect(["a", "notes.md", "edited"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
    "2",
    "mine",
    "mine",
  ]);
  expect(existsSync(join(folder, "tables/b"))).toBe(false);
});

test("a file in the way stops the writing before it starts", () => {
  const folder = folderWith({ "index.html": "mine" });
  expect(() => write(folder, { a: "1", "index.html": "ours" })).toThrow(/index.html was not written by morphgrid/);
  expect(existsSync(join(folder, "a"))).toBe(false);
  write(folder, { a: "1", "index.html": "mine" });
  writeFileSync(join(folder, "a"), "mine");
  expect(() => write(folder, { a: "2" })).toThrow(/a was edited after/);
});

test("a list of names alone is believed, but never for a file outside its folder", () => {
  const folder = folderWith({ "out/.files": ["a", "b", "../c"], "out/a": "old", "out/b": "old", c: "mine" });
  write(join(folder, "out"), { a: "new" });
  expect(["out/a", "out/b", "c"].map((name) => existsSync(join(folder, name)))).toEqual([true, false, true]);
});
