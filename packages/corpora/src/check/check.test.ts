import { seededRandom } from "@morphgrid/common";
import { expect, type TestContext, test } from "vitest";
import { sharedData } from "../../../../tests/support/files.ts";
import { CORPORA, findingsOf, loadSides, misalignments, plantAndFind, type Sides } from "../../../../tools/planting.ts";

const load = (context: TestContext, files: (typeof CORPORA)[string]) => loadSides(sharedData(context, ""), files);
const flores = (context: TestContext, language = "fin") =>
  load(context, ["en", "fi", "flores200/dev/eng.dev.gz", `flores200/dev/${language}.dev.gz`]);
const first = (sides: Sides, count: number) => ({
  ...sides,
  sources: sides.sources.slice(0, count),
  targets: sides.targets.slice(0, count),
});

test.for(Object.keys(CORPORA))(
  "%s is aligned, and planted shifts are found to within 20 lines",
  async (name, context) => {
    const sides = await load(context, CORPORA[name]);
    expect(await misalignments(sides)).toEqual([]);
    for (const seed of [1001, 1002])
      expect((await plantAndFind(first(sides, 2000), seed)).error).toBeLessThanOrEqual(20);
  },
);

test("finds a shift in a corpus sorted by length, where lengths say little", async (context) => {
  const sides = await load(context, ["en", "fi", "tatoeba-manythings/eng-fin.tsv.gz"]);
  const middle = {
    ...sides,
    sources: sides.sources.slice(20_000, 30_000),
    targets: sides.targets.slice(20_000, 30_000),
  };
  expect(await misalignments(middle)).toEqual([]);
  expect((await plantAndFind(middle, 1)).error).toBeLessThanOrEqual(20);
});

test("finds a corpus that is shifted throughout, drifts out of reach, or is shuffled", async (context) => {
  const sides = await flores(context);
  const { targets } = sides;
  const random = seededRandom(1);
  const rotated = (by: number) => [...targets.slice(by), ...targets.slice(0, by)];
  const shuffled = targets
    .map((text) => [random(), text] as const)
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text);
  expect(await misalignments({ ...sides, targets: rotated(-2) })).toMatchObject([
    { to: 997, message: expect.stringContaining("2 lines below") },
  ]);
  expect(await misalignments({ ...sides, targets: shuffled })).toMatchObject([
    { from: expect.closeTo(1, -1), to: 997, message: expect.stringContaining("not translations") },
  ]);
  const [far, ...others] = await misalignments({
    ...sides,
    targets: [...targets.slice(0, 500), ...rotated(60).slice(500)],
  });
  expect([Math.abs(far.from - 501) <= 20, far.to, others]).toEqual([true, 997, []]);
});

test("finds swapped sides, whole or in part, and a wrong language", async (context) => {
  const sides = await flores(context);
  const { sources, targets } = sides;
  const mix = (own: string[], other: string[]) => own.map((text, i) => (i >= 300 && i < 333 ? other[i] : text));
  const errors = async (changes: object) =>
    (await findingsOf({ ...sides, ...changes })).filter(({ severity }) => severity !== "info");
  expect(await errors({})).toEqual([]);
  expect(await errors({ sources: targets, targets: sources })).toMatchObject([{ kind: "swapped", from: 1, to: 997 }]);
  expect(await errors({ sources: mix(sources, targets), targets: mix(targets, sources) })).toMatchObject([
    { kind: "swapped", from: 301, to: 333 },
  ]);
  const hungarian = (await flores(context, "hun")).targets;
  expect(await errors({ targets: [...targets.slice(0, 600), ...hungarian.slice(600)] })).toMatchObject([
    { kind: "language", from: 601, to: 997, message: "the target looks more like Hungarian than Finnish" },
  ]);
});

test.for([
  ["copies", (_: string, source: string) => source],
  ["empty", () => " "],
  ["tokenised", (text: string) => text.replace(/[.,]/g, " $&")],
  ["segmented", (text: string) => text.replace(/\p{L}{4}(?=\p{L})/gu, "$&@@ ")],
  ["normalisation", (text: string) => `${text} ä`.normalize("NFD")],
  ["broken", (text: string) => Buffer.from(`${text} ä`).toString("latin1")],
  ["escaped", (text: string) => `${text} &amp;`],
] as const)("reports %s, with the lines", async ([kind, spoil], context) => {
  const sides = first(await flores(context), 120);
  const targets = sides.targets.map((text, i) => (i >= 9 && i % 3 === 0 ? spoil(text, sides.sources[i]) : text));
  expect(await findingsOf({ ...sides, targets })).toContainEqual(
    expect.objectContaining({ kind, severity: "warning", from: 10, to: 118, count: 37 }),
  );
});
