import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readLines } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedData } from "../../../tests/support/files.ts";
import { python } from "../../../tests/support/python.ts";
import { awkwardLine } from "../../../tests/support/text.ts";
import type { Metric } from "./metric.ts";
import { builtInMetric, METRIC_NAMES } from "./metrics.ts";
import { scoreSystem, scoreSystems } from "./score.ts";
import { TOKENIZER_NAMES, type TokenizerName } from "./tokenizers.ts";

interface Case {
  hyp: string[];
  refs: string[][];
  tokenize: TokenizerName;
}

function expectSacrebleu(cases: Case[]): void {
  const expected = python(
    `
from sacrebleu import BLEU, CHRF
result = []
for case in data:
    metrics = BLEU(tokenize=case["tokenize"]), CHRF(), CHRF(word_order=2)
    result.append([[m.corpus_score(case["hyp"], case["refs"]).score, str(m.get_signature())] for m in metrics])`,
    cases,
  );
  for (const [i, { hyp, refs, tokenize }] of cases.entries()) {
    const scores = scoreSystem(hyp, refs, { tokenize });
    for (const [m, name] of METRIC_NAMES.entries()) {
      expect(scores[name].value, `${name} ${tokenize} ${JSON.stringify(hyp[0])}`).toBeCloseTo(expected[i][m][0], 9);
      expect(scores[name].signature.split("|version")[0]).toBe(expected[i][m][1].split("|version")[0]);
    }
  }
}

test.each([
  [["a b c d"], ["a b c e"], 59.46],
  [["kedilerimiz dün gece eve geldi"], ["kedilerimiz dün gece eve döndü"], 66.87],
  [["a b c d", ""], ["a b c d", "e f g h"], 36.79],
])("BLEU of %j", (hyp, ref, bleu) => expect(scoreSystem(hyp, [ref]).bleu.value).toBeCloseTo(bleu, 2));

test("equals sacreBLEU on awkward text, with every tokeniser", () => {
  const samples = fc.sample(fc.tuple(awkwardLine, awkwardLine, awkwardLine), 300);
  expectSacrebleu(
    samples.flatMap(([a, b, c], i) =>
      TOKENIZER_NAMES.map((tokenize) => ({ hyp: [a + b], refs: i % 2 ? [[a + c]] : [[a + c], [c + b]], tokenize })),
    ),
  );
});

async function readSgml(path: string): Promise<string[]> {
  return (await readLines(path)).flatMap((line) => /<seg [^>]*>(.*)<\/seg>/.exec(line)?.slice(1) ?? []);
}

async function readWmt(folder: string) {
  const read = (pattern: RegExp) => {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return Promise.all(
      names.map(async (name) => ({
        name,
        lines: await (name.includes(".sgm") ? readSgml : readLines)(join(folder, name)),
      })),
    );
  };
  const systems = await read(/\.hyp\.|^(hurskainen|wmt\+|test2017)/);
  return { systems, refs: (await read(/\.ref\.|\.fin\.gz/)).map(({ lines }) => lines) };
}

test.for([
  ["wmt17-en-fi", 4, ["13a"]],
  ["wmt21-xh-zu", 3, ["13a", "intl", "none"]],
  ["wmt21-en-cs", 2, ["13a", "intl"]],
  ["wmt21-en-ja", 2, ["char", "zh"]],
] as const)("equals sacreBLEU on %s", async ([name, count, tokenizers], context) => {
  const { systems, refs } = await readWmt(sharedData(context, `wmt-outputs/${name}`));
  expect(systems).toHaveLength(count);
  const start = (lines: string[]) => lines.slice(0, 1020);
  expectSacrebleu(
    systems.map(({ lines }, i) => ({
      hyp: start(lines),
      refs: refs.map(start),
      tokenize: tokenizers[i % tokenizers.length],
    })),
  );
});

test.for(["xh-zu", "en-cs", "en-ja"])("gives the published WMT21 scores for %s", async (pair, context) => {
  const table = (await readLines(sharedData(context, "wmt-outputs/wmt21-automatic-scores.tsv"))).map((line) =>
    line.split("\t"),
  );
  const { systems, refs } = await readWmt(sharedData(context, `wmt-outputs/wmt21-${pair}`));
  expect(systems.length).toBeGreaterThan(1);
  for (const { name, lines } of systems) {
    const scores = scoreSystem(lines, refs, { tokenize: pair === "en-ja" ? "char" : "13a" });
    for (const metric of ["bleu", "chrf"] as const) {
      const row = table.find(
        (cells) => cells[0] === pair && name.includes(`.${cells[1]}.`) && cells[4] === `${metric}-all`,
      );
      expect(scores[metric].value).toBeCloseTo(Number(row?.[5]), 6);
    }
  }
});

test("the paired bootstrap gives sacreBLEU's p-values", async (context) => {
  const { systems, refs } = await readWmt(sharedData(context, "wmt-outputs/wmt21-xh-zu"));
  const [first, second] = systems.map(({ lines }) => lines);
  // Mixtures of two systems are close enough to the first for p-values of every size.
  const hyps = [first, ...[9, 40, 90].map((every) => first.map((line, i) => (i % every ? line : second[i])))];
  const expected = python(
    `
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest
metrics = {"a": BLEU(references=data["refs"]), "b": CHRF(references=data["refs"]), "c": CHRF(word_order=2, references=data["refs"])}
_, scores = PairedTest(list(zip("wxyz", data["hyps"])), metrics, None, test_type="bs")()
result = [[row.p_value for row in rows[1:]] for name, rows in scores.items() if name != "System"]`,
    { hyps, refs },
  );
  const ours = scoreSystems([...hyps, first], refs);
  expect(METRIC_NAMES.map((name) => ours.slice(1, -1).map(({ p }) => p[name]))).toEqual(expected);
  expect(new Set(expected.flat()).size).toBeGreaterThan(5);
  expect(ours.at(-1)?.p).toEqual({ bleu: 1, chrf: 1, "chrf++": 1 });
});

/** Each sentence's score by TER, two other kinds of chrF and sentence BLEU, then the whole's. */
function expectFurtherMetrics(hyp: string[], refs: string[][]): void {
  const expected: number[][] = python(
    `
from sacrebleu import BLEU, CHRF, TER
metrics = TER(), CHRF(beta=3), CHRF(beta=0.5, word_order=1), BLEU(effective_order=True)
result = [[m.sentence_score(h, r).score for h, *r in zip(data["hyp"], *data["refs"])] for m in metrics]
for scores, m in zip(result, metrics): scores.append(m.corpus_score(data["hyp"], data["refs"]).score)`,
    { hyp, refs },
  );
  for (const [i, name] of ["ter", "chrf3", "chrf0.5+", "bleu"].entries()) {
    const metric = builtInMetric(name) as Metric;
    const { value, counts } = scoreSystem(hyp, refs, undefined, { metric }).metric;
    const scores = [...counts.map((row) => (metric.scoreSentence ?? metric.score)(row)), value];
    expect(scores, name).toEqual(expected[i].map((score) => expect.closeTo(score, 9)));
  }
}

test("TER, chrF with any β and sentence BLEU equal sacreBLEU's on shuffled words of very unlike lengths", () => {
  const line = (most: number) =>
    fc.array(fc.constantFrom(..."abcdeF"), { maxLength: most, size: "max" }).map((words) => words.join(" "));
  const samples = [
    ...fc.sample(fc.tuple(line(12), line(12), line(12)), 150),
    ...fc.sample(fc.tuple(line(70), line(3), line(120)), 3),
  ];
  samples.push(["a", "b ".repeat(130), "a ".repeat(99)], ["", "", ""]);
  const [hyp, ...refs] = [0, 1, 2].map((side) => samples.map((sample) => sample[side]));
  expectFurtherMetrics(hyp, refs);
});

test("and on a real system's output", async (context) => {
  const { systems, refs } = await readWmt(sharedData(context, "wmt-outputs/wmt17-en-fi"));
  expectFurtherMetrics(systems[0].lines.slice(0, 200), [refs[0].slice(0, 200)]);
});
