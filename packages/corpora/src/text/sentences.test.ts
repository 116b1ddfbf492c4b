import { expect, test } from "vitest";
import { HabitLearner, sentenceFinder } from "./sentences.ts";
import { tokenize } from "./words.ts";

function firstWords(training: string[], line: string): string[] {
  const learner = new HabitLearner();
  for (const text of training) learner.add(tokenize(text));
  const sentence = tokenize(line);
  return sentenceFinder(learner.habits())(sentence).map((start) => sentence.words[start]);
}

const TRAINING = ["Ask Prof. Oak.", "I met Prof. Elm.", "It is late."];

test.each([
  ['It is late. "Who is it?" Nobody knew… Then rain!', ['"', "Nobody", "Then"]],
  ["Prof. Ash and Dr. J. Birch of the U.S. Navy came on 3. May, etc. and left.", []],
  ['"Why?" he asked.', []],
  ["it is late . go home", ["go"]],
  ["我来了。你走吧！好", ["你", "好"]],
  ["मैं आया। वह गया।", ["वह"]],
])("the further sentences of %s", (line, starts) => expect(firstWords(TRAINING, line)).toEqual(starts));

test("a model that learnt from paragraphs gets lines of that size whole", () => {
  const training = ["One came. Two left.", "One left. Two came."];
  expect(firstWords(training, "Rain fell. Wind blew.")).toEqual([]);
  expect(firstWords(training, "Rain fell. Wind blew. Sun shone.")).toEqual(["Wind", "Sun"]);
});
