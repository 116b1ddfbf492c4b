import { cpSync, existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, joinLines, sha256 } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportedText } from "../../../tests/support/exports.ts";
import { folderWith, ROOT } from "../../../tests/support/files.ts";
import { addTable, CountTables } from "./count-columns.ts";
import { exportExperiment } from "./export.ts";
import { importExperiment } from "./import.ts";
import { PackedEntries, writeEntries } from "./packed-entries.ts";
import { Store } from "./store.ts";

const FIXTURE = join(ROOT, "tests/fixtures/format-1");
const bytesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [
        join(parentPath, name).slice(folder.length),
        sha256(readFileSync(join(parentPath, name))),
      ]),
  );

function imported(folder: string): Store {
  const store = new Store(folderWith());
  importExperiment(store, folder);
  return store;
}

function exported(store: Store, folder = folderWith(), withText = false): string {
  exportExperiment(store, store.experiment("toy"), folder, { withText });
  return folder;
}

test("an export gives back every file of format 1, and equal results give equal bytes", () => {
  const first = imported(join(FIXTURE, "export"));
  const folder = exported(first);
  expect(readdirSync(folder)).toEqual(["counts.br", "export.json", "manifests.br", "texts.br"]);
  const second = imported(folder);
  expect(bytesIn(second.root)).toEqual(bytesIn(first.root));
  expect(bytesIn(exported(second))).toEqual(bytesIn(folder));
});

test("exporting over format 1 from a store without the steps keeps them all, and the user's files", () => {
  const folder = folderWith();
  cpSync(join(FIXTURE, "export"), folder, { recursive: true });
  const full = imported(folder);
  const empty = new Store(folderWith());
  empty.recordExperiment(full.experiment("toy"));
  writeFileSync(join(folder, "steps/notes.txt"), "mine");
  exported(empty, folder);
  expect(readdirSync(join(folder, "steps"))).toEqual(["notes.txt"]);
  expect(bytesIn(imported(folder).root)).toEqual(bytesIn(full.root));
});

test("text that was exported stays when a later export leaves it out", () => {
  const store = new Store(join(FIXTURE, "store"));
  const [without, withText] = [exported(store), exported(store, folderWith(), true)];
  const all = exportedText(withText);
  expect(all.length).toBeGreaterThan(exportedText(without).length);
  expect(exportedText(exported(store, withText))).toBe(all);
});

test.each(["manifests.br", "texts.br", "counts.br"])("a cut %s is named, and nothing is imported", (name) => {
  const [folder, store] = [exported(imported(join(FIXTURE, "export"))), new Store(join(folderWith(), "store"))];
  truncateSync(join(folder, name), 200);
  expect(() => importExperiment(store, folder)).toThrow(
    new InputError(`${join(folder, name)} is damaged. Copy it again.`),
  );
  expect(existsSync(store.root)).toBe(false);
});

const show = (rows: unknown[][]) => joinLines(rows.map((row) => row.join("\t")));

test("tables of counts come back exactly, and any other text is declined", () => {
  const path = join(folderWith(), "counts.br");
  const cell = fc.oneof({ weight: 60, arbitrary: fc.nat(5) }, fc.constantFrom("", "01", "-1", "0.5", "9".repeat(17)));
  const table = fc
    .integer({ min: 1, max: 4 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 3 }));
  fc.assert(
    fc.property(fc.array(table, { maxLength: 4 }), (tables) => {
      const entries = new Map<string, unknown>();
      for (const [i, rows] of tables.entries()) addTable(entries, `table${i}`, show(rows));
      writeEntries(path, entries);
      const read = new CountTables(new PackedEntries(path));
      expect(tables.map((_, i) => read.text(`table${i}`))).toEqual(
        tables.map((rows) => (rows.flat().every(Number.isInteger) ? show(rows) : undefined)),
      );
    }),
    { numRuns: 100 },
  );
});

test("a column that two tables share is stored once", () => {
  const entries = new Map<string, unknown>();
  addTable(entries, "chrf", "7\t9\n4\t2\n");
  addTable(entries, "chrf++", "7\t9\t1\n4\t2\t0\n");
  expect(entries.size).toBe(2 + 3);
});
