import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../tests/support/files.ts";
import { WordCodec } from "./codec.ts";

const codec = WordCodec.learn([
  { source: "ev", target: "evden", attributes: ["pos=N", "case=ABL", "per=3"] },
  { source: "ev", target: "evi", attributes: ["pos=N", "poss=3"] },
]);

function encoded(attributes: string[]): Buffer {
  const folder = folderWith({});
  codec.write(folder, "input", [{ source: "ev", target: "ev", attributes }]);
  return readFileSync(join(folder, "input.attributes.npy"));
}

test("a value alone stands for the one attribute that has it", () => {
  expect(encoded(["ABL", "N", "pos=N"])).toEqual(encoded(["pos=N", "case=ABL"]));
  expect(encoded(["ABL", "N"])).not.toEqual(encoded(["N"]));
  expect(["ABL", "3", "per=3", "mood=ABL"].map((name) => codec.knows(name))).toEqual([true, false, true, false]);
});
