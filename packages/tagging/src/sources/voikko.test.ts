import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { need } from "../../../../tests/support/files.ts";
import { fromVoikko } from "./voikko.ts";

test("Voikko's readings become lemmas and UD features, word for word", async (context) => {
  need(context, existsSync("/usr/bin/voikkospell"), "libvoikko-dev and voikko-fi");
  const long = "a".repeat(400);
  const [first, empty, last] = await fromVoikko()(["Söimme linja-autolla (kuusi xyzzy)", "", `${long} taloissamme`]);
  expect(first.analyses.map(({ lemma }) => lemma)).toEqual(["syödä", "linja-auto", "(", "kuusi", "xyzzy", ")"]);
  expect(first.analyses[0].feats).toContain("Number=Plur|Person=1|Tense=Past");
  const [{ analyses }] = await fromVoikko()(["minä ollut nähnyt tehty allekirjoittanut"]);
  expect(analyses.map(({ lemma }) => lemma)).toEqual(["minä", "olla", "nähdä", "tehdä", "allekirjoittaa"]);
  expect(empty.analyses).toEqual([]);
  expect(last.analyses).toEqual([
    { lemma: long, upos: "unknown", feats: "_" },
    { lemma: "talo", upos: "NOUN", feats: "Case=Ine|Number=Plur|Possessor=1p" },
  ]);
});
