import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Interrupted } from "@morphgrid/common";
import { Store } from "@morphgrid/store";
import { expect, test } from "vitest";
import { folderWith } from "../../../tests/support/files.ts";
import type { Catalogue } from "./kinds.ts";
import { executeLocally } from "./local/executor.ts";
import { Resources } from "./local/resources.ts";
import { stepsNeededFor } from "./pending.ts";
import { Planner } from "./planner.ts";
import { groupIntoJobs } from "./slurm/grouping.ts";
import type { Step, WorkerKind } from "./step.ts";
import { Waves } from "./waves.ts";

type Sum = WorkerKind<{ add: number; fault?: string }, Record<string, string>, []>;

const sum: Sum = {
  version: 1,
  portable: true,
  runsIn: "worker",
  resumes: false,
  async perform({ step: { settings }, inputs, out }) {
    if (settings.fault) throw settings.fault === "stop" ? new Interrupted() : new Error(settings.fault);
    const parts = Object.values(inputs).map((folder) => Number(readFileSync(join(folder, "value"), "utf8")));
    const value = parts.reduce((total, part) => total + part, settings.add);
    writeFileSync(join(out, "value"), String(value));
    return { facts: { value } };
  },
};
const KINDS = {
  sum,
  large: { ...sum, fillsGpu: () => true },
  copy: { ...sum, byContent: true },
  run: { ...sum, sharesJob: () => true },
  follow: { ...sum, joins: ({ after }) => after } as Sum,
} as Catalogue;

function start() {
  const planner = new Planner(KINDS, new Map([["a.txt", "hash"]]));
  const store = new Store(folderWith());
  store.create();
  const runtime = {
    kinds: KINDS,
    threadScript: "",
    inspect: async () => ({ gpus: [], torch: "" }),
    openWorkers: () => ({ toolsAt: () => [], close: async () => {} }),
  };
  const steps = () => [...planner.steps.values()];
  const context = { runtime, store, signal: new AbortController().signal, observe: () => {} };
  return {
    store,
    context,
    steps,
    add: (kind: string, settings: object, inputs = {}, label = "") =>
      planner.add(kind, label, settings, inputs) as string,
    run: async () => [...(await executeLocally(steps(), context, new Resources({}, 1)))],
  };
}

test("a key follows from kind, version, settings and inputs, and from nothing else", () => {
  const { add, steps } = start();
  const key = add("sum", { add: 1, fault: undefined }, { unused: undefined }, "one label");
  // printf '{"inputs":{},"kind":"sum","settings":{"add":1},"version":1}' | sha256sum
  expect(key).toBe("sum-103336119cd1d0db5092");
  expect(add("sum", { add: 1 }, {}, "another")).toBe(key);
  const later = new Planner({ sum: { ...sum, version: 2 } } as Catalogue, new Map()).add("sum", "", { add: 1 }, {});
  expect(new Set([key, later, add("sum", { add: 2 }), add("sum", { add: 1 }, { key })]).size).toBe(4);
  expect(steps()).toHaveLength(3);
});

test("a method's version changes the keys of its own steps alone", () => {
  const keys = (version: number) => {
    const kinds = { sum: { ...sum, method: ({ add }) => (add === 1 ? { version } : undefined) } as Sum } as Catalogue;
    return [1, 2].map((add) => new Planner(kinds, new Map()).add("sum", "", { add }, {}));
  };
  expect(keys(2).map((key, i) => key === keys(1)[i])).toEqual([false, true]);
});

test("steps run after their inputs, once, and again only if they are needed and have lost a file", async () => {
  const { add, run, steps, store } = start();
  const base = add("sum", { add: 1 });
  const top = add("sum", { add: 100 }, { left: add("sum", { add: 10 }, { base }), base });
  await run();
  expect(store.manifest(top)?.facts.value).toBe(112);
  expect((await run()).map(([, { status }]) => status)).toEqual(["cached", "cached", "cached"]);
  rmSync(join(store.folder(base), "value"));
  expect(stepsNeededFor([top], steps(), store)).toEqual([]);
  rmSync(join(store.folder(top), "value"));
  expect(stepsNeededFor([top], steps(), store).map(({ key }) => key)).toEqual([base, top]);
});

test("a failure blocks only what depends on it, and a stop is no failure", async () => {
  const { add, run, store } = start();
  const [broken, stopped] = ["no luck", "stop"].map((fault) => add("sum", { add: 0, fault }));
  const keys = [
    broken,
    stopped,
    add("sum", { add: 1 }, { broken }),
    add("sum", { add: 1 }, { stopped }),
    add("sum", { add: 1 }),
  ];
  const outcomes = new Map(await run());
  expect(keys.map((key) => outcomes.get(key)?.status)).toEqual(["failed", "stopped", "blocked", "stopped", "ran"]);
  expect([broken, stopped].map((key) => store.workspace(key).read("failure")?.message)).toEqual(["no luck", undefined]);
});

test("a step that goes by its content has one key, wherever it reads that", () => {
  const { add } = start();
  const [a, b] = [1, 2].map((number) => add("sum", { add: number }));
  expect(add("copy", { add: 0 }, { a })).toBe(add("copy", { add: 0 }, { a: b }));
  expect(add("copy", { add: 1 }, { a })).not.toBe(add("copy", { add: 0 }, { a }));
});

/** Each wave doubles the value of the one before, until that is 8 or more. A last step adds 100. */
function doubling(faultAt?: number) {
  const { store, context } = start();
  function plan() {
    const planner = new Planner(KINDS, new Map(), (key) => store.manifest(key));
    let [last, value] = [planner.add("sum", "", { add: 1 }, {}) as string, 0];
    while (true) {
      value = planner.consult("whether to double", [last])?.[0].facts.value as number;
      if (!(value < 8)) break;
      last = planner.add("sum", "", { add: value, fault: value === faultAt ? "no luck" : undefined }, { last });
    }
    const result = planner.assuming(value, () => planner.add("sum", "", { add: 100 }, { last }));
    return { ...planner.graph([result]), result };
  }
  const waves = new Waves(plan, ({ steps, result }) => stepsNeededFor([result], steps, store), context.signal);
  const sizes: number[] = [];
  const run = () =>
    waves.run((steps) => {
      sizes.push(steps.length);
      return executeLocally(steps, context, new Resources({}, 1));
    });
  return { store, waves, sizes, run };
}

test("waves go on until nothing is open, and never run a provisional step", async () => {
  const { store, waves, sizes, run } = doubling();
  expect(waves.plan.open).toEqual([{ question: "whether to double", waitsFor: [waves.plan.steps[0].key] }]);
  await run();
  expect([store.manifest(waves.plan.result)?.facts.value, waves.plan.open, sizes]).toEqual([108, [], [1, 1, 1, 1, 1]]);
  expect(waves.count()).toMatchObject({ total: 5, ran: 5 });
  expect(store.keys("steps")).toHaveLength(5);
});

test("a failure leaves its decision open, and is not tried again", async () => {
  const { waves, sizes, run } = doubling(2);
  await run();
  expect([waves.plan.open.length, sizes]).toEqual([1, [1, 1, 1]]);
  expect(waves.count()).toMatchObject({ total: 4, ran: 2, failed: 1, blocked: 1 });
});

test("small steps share a GPU, and a large one waits for a whole card", () => {
  const resources = new Resources({}, 9, { gpus: ["a", "b"], torch: "" }, 16);
  const acquire = (kind: string) => resources.acquire(KINDS, { kind, settings: {} } as Step);
  const [large, ...small] = ["large", "sum", "sum", "sum", "sum", "sum", "large"].map(acquire);
  expect([large, ...small].map((place) => place?.gpu)).toEqual([0, 1, 1, 1, 1, undefined, undefined]);
  large?.release();
  expect(acquire("large")?.gpu).toBe(0);
});

function jobsOf(steps: Record<string, [kind: string, inputs?: object]>, runsPerJob = 1): string[] {
  const plain = Object.entries(steps).map(
    ([key, [kind, inputs = {}]]) => ({ key, kind, inputs, settings: {} }) as Step,
  );
  return groupIntoJobs(KINDS, plain, runsPerJob).map((job) => job.map(({ key }) => key).join(" "));
}

test("a step joins its input's job unless it needs a job that is submitted later", () => {
  expect(
    jobsOf({
      early: ["sum"],
      round: ["sum"],
      review1: ["follow", { after: "round", tags: "early" }],
      late: ["sum"],
      review2: ["follow", { after: "round", tags: "late" }],
    }),
  ).toEqual(["early", "round review1", "late", "review2"]);
});

test("runs that share a job come after all that any of them needs, and before all that needs them", () => {
  expect(
    jobsOf(
      {
        a: ["run"],
        scoreA: ["follow", { after: "a" }],
        tagsA: ["sum", { of: "scoreA" }],
        data: ["sum"],
        b: ["run", { data: "data" }],
        c: ["run"],
      },
      2,
    ),
  ).toEqual(["data", "a scoreA b", "tagsA", "c"]);
});
