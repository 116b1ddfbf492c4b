import { seededRandom } from "@morphgrid/common";
import type { Link } from "@morphgrid/corpora";
import { expect, test } from "vitest";
import { python } from "../../../../../tests/support/python.ts";
import { extractPhrases } from "./extract.ts";

test("the phrases are those of NLTK", () => {
  const random = seededRandom(1);
  const upTo = (limit: number) => Math.floor(random() * limit);
  const cases = Array.from({ length: 60 }, () => {
    const lengths = [1 + upTo(7), 1 + upTo(7)];
    const links = new Set(Array.from({ length: upTo(7) }, () => lengths.map(upTo).join()));
    return { lengths, links: [...links].map((link) => link.split(",").map(Number) as unknown as Link) };
  });
  const code = `from nltk.translate.phrase_based import phrase_extraction
def spans(case):
    found = phrase_extraction(*(" ".join("x" * n) for n in case["lengths"]), case["links"])
    return sorted(",".join(map(str, s + t)) for s, t, _, _ in found if max(s[1] - s[0], t[1] - t[0]) <= 4)
result = list(map(spans, data))`;
  const ours = cases.map(({ lengths, links }) =>
    Array.from(extractPhrases(lengths, links, 4), ({ source, target }) => [...source, ...target].join()).sort(),
  );
  expect(ours.flat().length).toBeGreaterThan(300);
  expect(ours).toEqual(python(code, cases));
});
