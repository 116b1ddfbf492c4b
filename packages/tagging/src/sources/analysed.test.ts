import { expect, test } from "vitest";
import { fileWith } from "../../../../tests/support/files.ts";
import { fromStream } from "./analysed.ts";

test.each([
  ["^fjellvann/fjell<n><cmp>+vann<n><nt><pl>$", { lemma: "fjellvann", upos: "n", feats: "nt|pl" }],
  ["^blåbærsaft/blå<adj><cmp>+bær<n><cmp>+saft<n><f>$", { lemma: "blåbærsaft", upos: "n", feats: "f" }],
  ["^evdeyim/ev<n><loc>+i<cop><p1>$", { lemma: "ev", upos: "n", feats: "loc|cop|p1" }],
  ["^huset/hus<n><def><W:1.250000>$", { lemma: "hus", upos: "n", feats: "def" }],
  ["^på/pa\u030a<pr>$", { lemma: "på", upos: "pr", feats: "_" }],
])("%s", async (unit, analysis) => {
  const annotate = await fromStream(fileWith([unit]), "nb");
  expect((await annotate([unit.slice(1, unit.indexOf("/"))]))[0].analyses).toEqual([analysis]);
});
