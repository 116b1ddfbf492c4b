import { expect, test } from "vitest";
import { TimeLeft } from "./time-left.ts";

test("projects from the speed of running steps, even resumed ones", () => {
  let now = 0;
  const clock = new TimeLeft(() => now);
  const steps = ["a", "b", "c", "d"].map((key) => ({ key, kind: "train", label: key, settings: {}, inputs: {} }));
  clock.hear({ type: "planned", steps, total: 4 });
  for (const step of steps.slice(0, 2)) {
    clock.hear({ type: "started", step });
    clock.hear({ type: "progress", step, fraction: 0.5 });
  }
  expect(clock.ofAll()).toBeUndefined();
  now = 25;
  for (const step of steps.slice(0, 2)) clock.hear({ type: "progress", step, fraction: 0.75 });
  expect([clock.ofStep("a"), clock.ofAll()]).toEqual([25, 125]);
});
