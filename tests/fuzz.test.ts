import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, type Random, seededRandom } from "@morphgrid/common";
import { formatSentence, loadAligner, readTreebank } from "@morphgrid/corpora";
import { readArpa, readExamples } from "@morphgrid/inflection";
import { compareCells, readResults } from "@morphgrid/results";
import { loadSegmenter } from "@morphgrid/segmentation";
import { exportArchive } from "@morphgrid/store";
import { fromStream, readSupplied } from "@morphgrid/tagging";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "./support/files.ts";
import { row, toyTreebank } from "./support/treebank.ts";

const FIXTURES = join(ROOT, "tests/fixtures/format-1");
const SCRAPS = [
  ...'\t\n\r \\^$/[]<>{}"#*+-.,:;=_0\0😀',
  "",
  "1-2",
  "-1",
  "1e999",
  "99999999999",
  "null",
  "[]",
  "{}",
  "\n\n",
  "__proto__",
];

/** Up to three slips: a scrap in place of some characters or of a whole word, a line lost or doubled, or a cut. */
function damage(text: string, random: Random): string {
  const upTo = (limit: number) => Math.floor(random() * limit);
  const scrap = () => SCRAPS[upTo(SCRAPS.length)];
  const slips = [
    (own: string, at: number) => own.slice(0, at) + scrap() + own.slice(at + upTo(3)),
    (own: string, at: number) => own.slice(0, at).replace(/[\w.]*$/, "") + own.slice(at).replace(/[\w.]*/, scrap),
    (own: string, at: number) =>
      own.slice(0, at) + own.slice(at).replace(/\n[^\n]*/, (line) => line.repeat(2 * upTo(2))),
    (own: string, at: number) => own.slice(0, at),
  ];
  let result = text;
  for (let left = upTo(3); left >= 0; left--) result = slips[upTo(7) % 4](result, upTo(result.length));
  return result;
}

/** Every damaged form of a file is either read, or refused as the user's input. Both must happen. */
async function fuzz(text: string, read: (path: string, text: string) => unknown, path = join(folderWith(), "file")) {
  const [random, outcomes] = [seededRandom(1), new Set<string>()];
  for (let trial = 0; trial < 200; trial++) {
    const damaged = trial === 0 ? text : damage(text, random);
    writeFileSync(path, damaged);
    try {
      await read(path, damaged);
      outcomes.add("read");
    } catch (error) {
      if (!(error instanceof InputError)) throw new Error(`trial ${trial}: ${damaged.slice(0, 600)}`, { cause: error });
      outcomes.add("refused");
    }
  }
  expect([...outcomes]).toEqual(["read", "refused"]);
}

const fixture = (name: string) => readFileSync(join(FIXTURES, name), "utf8");

test("Apertium streams", () =>
  fuzz("[x\\]]^evler/ev<n><pl>$ ^a\\/b/*a\\/b$\n^mi/mı<qst>+i<cop># y/mi<n>$[[t]]\n", async (path) => {
    const [{ analyses }] = await (await fromStream(path, "tr"))(["evler mi x"]);
    expect(analyses.map(({ lemma }) => typeof lemma)).toEqual(["string", "string", "string"]);
  }));

test("CoNLL-U", () => {
  const rows = ["1-2 evdeydi", "1 evde ev NOUN Case=Loc 0", "2 ydi i AUX _ 1", "2.1 x", "3 . . PUNCT _ 1"].map((own) =>
    row(own),
  );
  return fuzz([...rows, "", ...toyTreebank(["talossa, tie."])].join("\n"), async (path) => {
    async function rewritten(): Promise<string> {
      let text = "";
      for await (const sentences of readTreebank(path)) text += sentences.map(formatSentence).join("");
      return text;
    }
    const once = await rewritten();
    writeFileSync(path, once);
    expect(await rewritten()).toBe(once);
    await (await readSupplied([path]))(["evdeydi."]);
  });
});

test.each(readdirSync(join(FIXTURES, "segmenters")))("the segmenter %s", (name) =>
  fuzz(fixture(`segmenters/${name}`), (_, text) => {
    const segmenter = loadSegmenter(text.split("\n"));
    if (segmenter.prepare) return;
    for (const word of ["talossa", "Järvi😀", "x"]) expect(segmenter.split(word).join("")).toBe(word);
  }),
);

test("aligners", () =>
  fuzz(fixture("aligner.jsonl"), async (path) => (await loadAligner(path)).model.align([["dog"], ["koira"]])));

test("language models", () =>
  fuzz(fixture("words.arpa"), async (path) =>
    expect((await readArpa(path)).choose([["talo", "tie"], ["."]])).toHaveLength(2),
  ));

test("examples of reinflection", () =>
  fuzz('ev\tN;PL\tevler\n"göz"\tpos=N,num=SG\tgöz\n'.repeat(3), (path) => readExamples(path)));

test.each(["export.json", "score", "train"])("an export's %s", (part) => {
  const folder = folderWith();
  cpSync(join(FIXTURES, "export"), folder, { recursive: true });
  const step = exportArchive(folder).record.runs[0].steps[part];
  const path = step ? join(folder, "steps", step, "manifest.json") : join(folder, part);
  function read(): void {
    const study = { ...exportArchive(folder), testSet: "test" };
    readResults(study);
    compareCells(study, "chrf++");
  }
  return fuzz(readFileSync(path, "utf8"), read, path);
});
