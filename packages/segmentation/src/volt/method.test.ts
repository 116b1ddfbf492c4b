import { expect, test } from "vitest";
import { floresWords } from "../../../../tests/support/files.ts";
import { python } from "../../../../tests/support/python.ts";
import { learnSegmenter } from "../methods.ts";
import { tally } from "../words.ts";
import { entropyPerCharacter } from "./paper.ts";

type Curve = { size: number; score: number; gain: number }[];

/** Both searches written out plainly, with dense matrices and subword-nmt. */
const ORACLE = `
import io, math
from collections import Counter
import numpy as np
from subword_nmt.apply_bpe import BPE
np.seterr(all="ignore")
lines = data["codes"].split("\\n")[1:-1]
def pieces(size):
    return Counter(BPE(io.StringIO(data["codes"]), size).process_line(data["text"]).split())
tokens = {token if token.endswith("@@") else token + "</w>": count for token, count in pieces(-1).items()}
frequencies = np.array([1 + sum(n for token, n in tokens.items() if line.replace(" ", "") in token) for line in lines])
characters = {character: n for character, n in Counter(data["text"]).items() if n > 2 and character != " "}
def transport(size):
    a = np.array(list(characters.values())) / sum(characters.values()) + 1e-4
    b = frequencies[:size] / frequencies[:size].sum() * [len(line) for line in lines[:size]] + 1e-4
    kernel = np.exp(-np.array([[0.001 * j if c in line else 100 for j, line in enumerate(lines[:size])] for c in characters]))
    u, v = np.full(len(a), 1 / len(a)), np.full(size, 1 / size)
    for _ in range(500):
        next_v = b / (kernel.T @ u)
        next_u = 1 / ((kernel / a[:, None]) @ next_v)
        if not (np.isfinite(next_u).all() and np.isfinite(next_v).all()):
            break
        u, v = next_u, next_v
    plan = u[:, None] * kernel * v
    return float((plan * np.log(1 + plan)).sum())
def entropy(size):
    counts = pieces(size)
    total = sum(counts.values())
    length = np.mean([len(piece.removesuffix("@@")) for piece in counts])
    return -sum(n / total * math.log(n / total) for n in counts.values()) / length
result = {"program": [transport(size) for size in data["sizes"]], "paper": [entropy(size) for size in data["sizes"]]}`;

test("four equally likely tokens of two letters have an entropy of ln 4 / 2", () => {
  expect(entropyPerCharacter(tally(["ab@@", "cd", "ef", "gh"]))).toBeCloseTo(Math.log(4) / 2, 12);
});

test("both variants' curves equal a plain computation, and the largest gain wins", async (context) => {
  const words = (await floresWords(context, "fin")).flat();
  const text = { counts: tally(words) };
  const sizes = [200, 400, 600, 800, 1000];
  const codes = (await learnSegmenter(text, { method: "bpe", merges: 1500 })).model;
  const expected = python(ORACLE, { codes, text: words.join(" "), sizes });
  for (const variant of ["program", "paper"]) {
    const { model, facts } = await learnSegmenter(text, {
      method: "volt",
      variant,
      step: 200,
      maxMerges: 1200,
      candidates: 1500,
    });
    const curve = facts.curve as Curve;
    expect(curve).toMatchObject(sizes.map((size, i) => ({ size, score: expect.closeTo(expected[variant][i], 9) })));
    expect(facts.size).toBe(curve.slice(1).sort((a, b) => b.gain - a.gain)[0].size);
    expect(codes.split("\n").slice(0, Number(facts.size) + 1)).toEqual(
      expect.arrayContaining(model.trim().split("\n")),
    );
  }
});

test("a range with nothing to compare is refused, and a text too small for the choice says so", async () => {
  const text = { counts: tally(["talo", "talo"]) };
  await expect(learnSegmenter(text, { method: "volt", step: 5000 })).rejects.toThrow("compares 2 to 500 sizes");
  expect((await learnSegmenter(text, { method: "volt" })).shortfall).toBe("only 3 of 800 merges");
});
