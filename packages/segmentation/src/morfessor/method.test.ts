import { readLines } from "@morphgrid/common";
import { expect, test } from "vitest";
import { fileWith, floresWords } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { learnSegmenter, loadSegmenter } from "../methods.ts";
import { tally } from "../words.ts";
import { Cost } from "./cost.ts";

/** Loads a model file into Morfessor with exactly the morphs that it lists. */
const LOAD = `
import morfessor, random
def load(path, **options):
    model = morfessor.BaselineModel(**options)
    for count, word, morphs in morfessor.MorfessorIO("utf-8").read_segmentation_file(path):
        model._add_compound(word, count)
        model._set_compound_analysis(word, morphs, ptype="flat")
    return model
def train(counts, annotations=None):
    random.seed(1)
    model = morfessor.BaselineModel(forcesplit_list=["-"])
    model.load_data([(1, word) for word in counts])
    if annotations:
        model.set_annotations(annotations)
    model.train_batch()
    return model
`;

test("cat, cat+s and dog+s cost 33.88064", () => {
  const cost = new Cost(Int32Array.of(0, 1, 2, 3, 4, 5, 6), 7, 1);
  cost.words = 3;
  for (const [start, end, count] of [
    [0, 3, 2],
    [3, 4, 2],
    [4, 7, 1],
  ])
    cost.change({ start, end, count: 0, annotated: 0 }, count);
  expect(cost.total()).toBeCloseTo(33.88064, 5);
});

test.for([{}, { dampening: "log", corpusWeight: 0.6 }, { dampening: "none" }])(
  "Morfessor reads our model, agrees on its cost, and cuts new words alike, with %j",
  async (settings, context) => {
    const words = (await floresWords(context, "tur")).flat();
    const { model, facts } = await learnSegmenter(
      { counts: tally(words.slice(0, 6000)) },
      { method: "morfessor", ...settings },
    );
    const unseen = [...new Set(words.slice(6000, 7500)), "Ωmega😀ler"];
    const [cost, ...splits] = python(
      `${LOAD}
cost = load(data["path"], corpusweight=data["weight"]).get_cost()
model = load(data["path"])
result = [cost, *([model.viterbi_segment(word, smoothing)[0] for word in data["unseen"]] for smoothing in (0, 1))]`,
      { path: fileWith(model), unseen, weight: settings.corpusWeight ?? 1 },
    );
    expect(facts.cost).toBeCloseTo(cost, 3);
    for (const smoothing of [0, 1]) {
      const { split } = loadSegmenter(model.split("\n"), { smoothing });
      // Morphs in another order can tie, and then rounding decides.
      const differing = unseen.filter((word, i) => split(word).join() !== splits[smoothing][i].join());
      expect(differing.length).toBeLessThanOrEqual(unseen.length / 200);
    }
  },
);

test("training ends within 0.5% of Morfessor's cost, with or without annotations, and reads its model", async (context) => {
  const counts = tally((await floresWords(context, "tur")).flat().slice(0, 3000));
  const plurals = [...counts.keys()].flatMap(
    (word) => /^(\p{L}{3,})(l[ae]r)(\p{L}+)$/u.exec(word)?.slice(1).join(" ") ?? [],
  );
  const annotations = fileWith(
    plurals.map((morphs) => `${morphs.replaceAll(" ", "")} ${morphs}, ${morphs.replace(" ", "")}`),
  );
  const theirs = fileWith("");
  const costs = python(
    `${LOAD}
io = morfessor.MorfessorIO("utf-8")
plain = train(data["words"])
io.write_segmentation_file(data["theirs"], plain.get_segmentations())
result = [plain.get_cost(), train(data["words"], io.read_annotations_file(data["annotations"])).get_cost()]`,
    { words: [...counts.keys()], annotations, theirs },
  );
  for (const [i, settings] of [{}, { annotations }].entries()) {
    const { facts } = await learnSegmenter({ counts }, { method: "morfessor", ...settings });
    expect(Math.abs(Number(facts.cost) / costs[i] - 1)).toBeLessThan(0.005);
  }
  expect(loadSegmenter(await readLines(theirs)).split("veya-ve")).toContain("-");
});

test("faulty models and annotations are errors with their lines", async () => {
  expect(() => loadSegmenter(["2 ev + ler", "ev"], {}, { name: "m" })).toThrow("m:2: expected a count and morphs");
  const annotations = fileWith(["evler ev ler", "kitabı kitap ı"]);
  await expect(learnSegmenter({ counts: tally(["ev"]) }, { method: "morfessor", annotations })).rejects.toThrow(
    "file.txt:2: these morphs do not spell",
  );
});
