import { expect, test } from "vitest";
import { sharedData } from "../../../tests/support/files.ts";
import { readTaggedTreebank, tagsOf, wordsOf } from "./analysis.ts";
import { toUniMorph } from "./unimorph.ts";

test.each([
  ["NOUN", "Gender=Masc|Number=Plur", "MASC;N;PL"],
  ["AUX", "VerbForm=Inf", "NFIN;V"],
  ["SCONJ", "_", "CONJ"],
  ["PUNCT", "PunctType=Peri", "_"],
  ["NOUN", "Case=Loc|Number[psor]=Sing|Person[psor]=1", "ESS;N;PSS1S"],
  ["NOUN", "Case=Ess|Person[psor]=3", "FRML;N;PSS3"],
  ["ADJ", "Case=Ine|Degree=Sup", "ADJ;IN+ESS;RL"],
  ["PRON", "Case=Acc,Dat|PronType=Prs", "PRO;{ACC/DAT}"],
  ["VERB", "Tense=Imp|VerbForm=Ger", "IPFV;V;V.MSDR"],
  ["AUX", "Number[abs]=Sing|Number[erg]=Plur|Person[abs]=3|Person[erg]=1", "ARGAB3S;ARGER1P;V"],
  ["AUX", "Number[abs]=Plur|Number[dat]=Sing|Person[abs]=3|Person[dat]=2", "ARGAB3P;ARGDA2S;V"],
  ["_", "N;SG", "N;SG"],
])("%s %s is %s", (upos, feats, expected) => {
  expect(toUniMorph({ lemma: "x", upos, feats })).toEqual({ lemma: "x", upos: "_", feats: expected });
});

test("Finnish nouns come out as in SIGMORPHON's conversion of the same treebank", async (context) => {
  const read = async (path: string) => (await readTaggedTreebank(sharedData(context, path))).map(wordsOf);
  const spell = (tokens: { form: string }[]) => tokens.map(({ form }) => form).join(" ");
  const theirs = new Map((await read("sigmorphon2019-task2/fi_tdt-um-dev.conllu.gz")).map((one) => [spell(one), one]));
  const same = (await read("ud/UD_Finnish-TDT/fi_tdt-ud-dev.conllu.gz")).flatMap((tokens) =>
    tokens.flatMap((token, i) => {
      const other = token.upos === "NOUN" && theirs.get(spell(tokens))?.[i];
      return other ? [tagsOf(toUniMorph(token)).join() === tagsOf(other).join()] : [];
    }),
  );
  expect(same.length).toBeGreaterThan(300);
  expect(same.filter(Boolean).length / same.length).toBeGreaterThan(0.95);
});
