import { expect, test } from "vitest";
import { isPublicScript, publicText, publicValue } from "./private.ts";

test.each([
  ["https://host/a.tsv?token=abc&x=1", "https://host/a.tsv?…"],
  ["train: {url: 'https://ada:pw@host/a.tsv'}", "train: {url: 'https://…@host/a.tsv'}"],
  ["API_KEY=abc python3 /home/ada/score.py", "API_KEY=… python3 …/score.py"],
  ['env HF="a b" sh run.sh --hf-token abc --api_key=abc', "env HF=… sh run.sh --hf-token … --api_key=…"],
  ["curl -H 'Authorization: Bearer abc' https://host/x", "curl -H 'Authorization: Bearer …' https://host/x"],
  ["train: [~/data/a.tsv, /scratch/ada/b.tsv]", "train: […/a.tsv, …/b.tsv]"],
  ["https://host/a?ids=1,2&token=abc, next", "https://host/a?…, next"],
  ["scoring.commands.m.command=API_KEY=abc python3 m.py", "scoring.commands.m.command=API_KEY=… python3 m.py"],
  ["api_key=abc score --apikey abc file:///home/ada/m.bin", "api_key=… score --apikey … …/m.bin"],
  ["api_key: sk-abc", "api_key: …"],
  ['train: "/home/Ada L/My data/t.tsv"', 'train: "…/t.tsv"'],
])("%s is shared as %s", (text, shared) => expect(publicText(text)).toBe(shared));

test.each([
  "$MORPHGRID_DATA/tatoeba/train.tsv.gz",
  "../data/train.tsv",
  "/opt/comet/bin/python score.py --tokenizer 13a --tokens 5",
  "sed 's/a/b/; /^$/d' source",
  "https://host/a/b.tsv",
])("%s is shared as it is", (text) => expect(publicText(text)).toBe(text));

test("a setting that is one path loses its folders, spaces and all", () => {
  expect(publicValue({ corpus: { train: ["/Users/Ada L/My data/a.tsv"], size: 3 } })).toEqual({
    corpus: { train: ["…/a.tsv"], size: 3 },
  });
});

test.each([
  ["#!/usr/bin/env python3\ntokens = line.split()\nfor token in tokens: key = token.lower()", true],
  ["print(sorted(words, key=len), max(words, key=lambda word: word))", true],
  ['KEY = os.environ["API_KEY"]', true],
  ['api_key = "sk-0123456789abcdef"', false],
  ["export HF_TOKEN=abc", false],
  ['open("/home/ada/gold.txt")', false],
])("the script %j is public: %s", (text, expected) => expect(isPublicScript(text)).toBe(expected));
