import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readLines } from "@morphgrid/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sharedData } from "../../../tests/support/files.ts";
import { python } from "../../../tests/support/python.ts";
import { awkwardLine } from "../../../tests/support/text.ts";
import { METRIC_NAMES, scoreSystem, scoreSystems } from "./score.ts";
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
  expectSacrebleu(systems.flatMap(({ lines }) => tokenizers.map((tokenize) => ({ hyp: lines, refs, tokenize }))));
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
