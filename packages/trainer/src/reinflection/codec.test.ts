import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../tests/support/files.ts";
import { SPECIAL, UNKNOWN } from "../vocabulary.ts";
import { WordCodec } from "./codec.ts";

const codec = WordCodec.learn([
  { source: "ev", target: "evden", attributes: ["pos=N", "case=ABL", "per=3"] },
  { source: "ev", target: "evi", attributes: ["pos=N", "poss=3"] },
]);

function written(name: string, source: string, attributes: string[]): Buffer {
  const folder = folderWith({});
  codec.write(folder, "input", [{ source, target: source, attributes }]);
  return readFileSync(join(folder, `input.${name}.npy`));
}

const encoded = (attributes: string[]) => written("attributes", "ev", attributes);

test("a value alone stands for the one attribute that has it", () => {
  expect(encoded(["ABL", "N", "pos=N"])).toEqual(encoded(["pos=N", "case=ABL"]));
  expect(encoded(["ABL", "N"])).not.toEqual(encoded(["N"]));
  expect(["ABL", "3", "per=3", "mood=ABL"].map((name) => codec.knows(name))).toEqual([true, false, true, false]);
});

test("a run of unknown characters is one symbol to the model, and comes back whole", () => {
  expect(written("source", "東京eж😀ж", [])).toEqual(written("source", "xey", []));
  expect(written("source", "xey", [])).not.toEqual(written("source", "xe", []));
  const [e, v] = [SPECIAL.length, SPECIAL.length + 1];
  expect(codec.decode([UNKNOWN, e, UNKNOWN, v], "東京eж😀ж")).toBe("東京eж😀жv");
});
