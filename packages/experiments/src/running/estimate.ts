import { canonicalJson, formatDuration, groupBy, plural } from "@morphgrid/common";
import { type CorpusFacts, isHoldOut, isRemote, mapFiles, openCorpus } from "@morphgrid/corpora";
import type { Resources, Step } from "@morphgrid/pipeline";
import { type Database, type Store, type StoredStep, withDatabase } from "@morphgrid/store";
import type { TrainingJob } from "@morphgrid/trainer";
import type { Plan } from "../plan.ts";
import { settingsOf } from "../steps/kinds.ts";
import { weightsOf } from "../systems/train.ts";

/** In seconds of training, one run after another. */
export interface TimeEstimate {
  /** The best guess, between the other two. */
  seconds: number;
  least: number;
  most: number;
  /** The device that the recorded runs used. */
  device: string;
  /** Runs whose speed is only guessed, as that of a CPU core, since no like run has been recorded. */
  guessed: number;
  /** Runs left out, since their corpus is not there. */
  unknown: number;
}

type Range = [least: number, most: number];

/** For `tiny`: from BPE on a Zen 5 core in bf16, to characters on a Zen 3 core in fp32. */
const SECONDS_PER_CHARACTER: Range = [8e-6, 60e-6];
const TINY_WEIGHTS = 690_000;
/** See `Pace`. From plain BPE, to heavy dropout on 3,000 and 8,000 pairs. */
const EFFORT: Range = [12_000, 100_000];
/** The least share of its training that a trial takes before it can be dropped. */
const SHORTEST_TRIAL = 0.5;

interface Pace {
  model: string;
  encoding: string;
  device: string;
  secondsPerCharacter: number;
  /** If it converged: its epochs times the root of its characters, which changes little with the corpus's size. */
  effort?: number;
}

/** How a corpus is segmented, whichever corpus it is. */
function encodingOf(train: Step | StoredStep, find: Find<Step | StoredStep>): string {
  const encode = find(train.inputs.encode);
  return canonicalJson([
    encode?.settings,
    settingsOf("train", train).tagging,
    settingsOf("train", train).variant?.kind,
    find(encode?.inputs.source ?? "")?.settings,
    find(encode?.inputs.target ?? "")?.settings,
  ]);
}

function sizesOf(model: object): string {
  return canonicalJson({ ...model, dropout: 0, wordDropout: 0 });
}

type Find<Found> = (key: string) => Found | undefined;

/** The steps that a training's text came through, ending in the one that read it. */
function lineageOf<Found extends Step | StoredStep>(train: Found, find: Find<Found>): Found[] {
  const { original, corpus = "" } = find(train.inputs.encode)?.inputs ?? {};
  const steps: Found[] = [];
  for (let step = find(original ?? corpus); step; step = find(step.inputs.from ?? "")) steps.push(step);
  return steps;
}

function corpusOf<Found extends Step | StoredStep>(train: Found, find: Find<Found>): Found | undefined {
  return lineageOf(train, find).at(-1);
}

/** By how much back-translation multiplies its text. */
function growthOf<Found extends Step | StoredStep>(train: Found, find: Find<Found>): number {
  return 1 + Number(lineageOf(train, find)[0]?.settings.ratio ?? 0);
}

function recordedPaces(database: Database): Pace[] {
  const find = (key: string): StoredStep | undefined => database.step(key);
  const paces = database.stepsOfKind("train").flatMap((train) => {
    const corpus = corpusOf(train, find)?.facts as CorpusFacts | undefined;
    if (!corpus?.characters || !settingsOf("train", train).model.width || train.settings.round || train.facts.diverged)
      return [];
    const characters = corpus.characters * growthOf(train, find);
    const secondsPerCharacter = train.seconds / (characters * Number(train.facts.epochs));
    const { device, epochs, stoppedEarly, stillImproving } = train.facts;
    const effort = stoppedEarly && !stillImproving ? Number(epochs) * Math.sqrt(characters) : undefined;
    const model = sizesOf(settingsOf("train", train).model);
    return [{ model, encoding: encodingOf(train, find), device: String(device), secondsPerCharacter, effort }];
  });
  // The newest run says best which hardware the user has now.
  return paces.filter((pace) => pace.device === paces[0].device);
}

/** Characters of training text: exact once the corpus is prepared, and before cleaning until then. */
async function sizeOf(store: Store, corpus: Step): Promise<number | undefined> {
  const facts = store.manifest(corpus.key)?.facts as CorpusFacts | undefined;
  if (facts) return facts.characters;
  if (corpus.kind !== "corpus") return undefined;
  const settings = mapFiles(settingsOf("corpus", corpus), (hash) => corpus.paths?.[hash] ?? "");
  if (!settings.train || isRemote(settings.train)) return undefined;
  let [pairs, characters] = [0, 0];
  try {
    for await (const batch of (await openCorpus(settings.train, settings)).read()) {
      pairs += batch.length;
      for (const { source, target } of batch) characters += source.length + target.length;
      if (settings.size !== "all" && pairs > settings.size) return (characters / pairs) * settings.size;
    }
  } catch {
    return undefined;
  }
  const heldOut = [settings.dev, settings.test].reduce(
    (total, input) => total + (isHoldOut(input) ? input.holdOut : 0),
    0,
  );
  return characters * Math.max(0, 1 - heldOut / pairs);
}

function rangeOf(values: readonly number[], slack: number): Range {
  return [Math.min(...values) / slack, Math.max(...values) * slack];
}

/** From like runs, as far as there are any. */
function timeOf({ model, training, round, pause }: TrainingJob, characters: number, alike: readonly Pace[]): Range {
  const speeds = alike.map(({ secondsPerCharacter }) => secondsPerCharacter);
  const efforts = alike.flatMap(({ effort }) => effort ?? []);
  const pace =
    speeds.length > 0
      ? rangeOf(speeds, 1.2)
      : SECONDS_PER_CHARACTER.map((one) => (one * weightsOf(model)) / TINY_WEIGHTS);
  const effort = efforts.length > 0 ? rangeOf(efforts, 1.5) : EFFORT;
  const [least, most] = [0, 1].map((end) => {
    const epochs = training.maxEpochs ?? effort[end] / Math.sqrt(characters);
    return (pace[end] * characters * epochs) / (round?.of ?? 1);
  });
  return [pause === undefined ? least : SHORTEST_TRIAL * least, most];
}

/** The time that the pending trainings would take, and those that open seeds may add. */
export async function estimateTime(
  plan: Plan,
  pending: readonly Step[],
  store: Store,
): Promise<TimeEstimate | undefined> {
  const steps = new Map(plan.steps.map((step) => [step.key, step]));
  const find = (key: string): Step | undefined => steps.get(key);
  const trainings = [
    ...pending
      .filter((step) => step.kind === "train" && settingsOf("train", step).model.width)
      .map((train) => ({ train, counts: [1, 1] })),
    ...plan.mayFollow
      .filter(({ like }) => (find(like)?.settings.model as TrainingJob["model"])?.width)
      .map(({ like, count }) => ({ train: find(like) as Step, counts: [0, count] })),
  ];
  if (trainings.length === 0) return undefined;
  const paces = store.exists() ? await withDatabase(store, recordedPaces) : [];
  const byModel = groupBy(paces, (pace) => pace.model);
  const estimate = { least: 0, most: 0, device: paces[0]?.device ?? "cpu", guessed: 0, unknown: 0 };
  for (const [corpus, group] of groupBy(trainings, ({ train }) => corpusOf(train, find) as Step)) {
    const characters = await sizeOf(store, corpus);
    if (characters === undefined) estimate.unknown += group.length;
    for (const { train, counts } of characters ? group : []) {
      const job = settingsOf("train", train);
      const sameModel = byModel.get(sizesOf(job.model)) ?? [];
      const encoding = encodingOf(train, find);
      const sameEncoding = sameModel.filter((pace) => pace.encoding === encoding);
      const [least, most] = timeOf(
        job,
        (characters as number) * growthOf(train, find),
        sameEncoding.length > 0 ? sameEncoding : sameModel,
      );
      const left = counts[0] ? 1 - (store.workspace(train.key).read("progress")?.fraction ?? 0) : 1;
      estimate.least += counts[0] * least * left;
      estimate.most += counts[1] * most * left;
      estimate.guessed += Number(sameModel.length === 0);
    }
  }
  return { seconds: Math.sqrt(estimate.least * estimate.most), ...estimate };
}

/** With `resources`, as time on the clock. */
export function describeEstimate(
  { least, most, guessed, unknown }: TimeEstimate,
  resources?: Resources,
  width = 1,
): string {
  if (most === 0) return "How long training will take is known once the corpus has been read.";
  // More threads do not speed up small matrices in proportion. Recorded speeds have that in them.
  const speed = resources ? Math.min(resources.jobs, width) * (guessed > 0 ? Math.sqrt(resources.threads) : 1) : 1;
  const onGpu = guessed > 0 && resources?.gpus.length !== 0;
  return [
    `Training should take at least ${formatDuration(least / speed)} and at most ${formatDuration(most / speed)}${resources ? "" : ", one run at a time"}.`,
    guessed > 0 && `That is a first guess${onGpu ? " for CPU cores" : ""}; finished runs will narrow it.`,
    unknown > 0 && `It leaves out ${plural(unknown, "run")} whose corpus has not been read.`,
  ]
    .filter(Boolean)
    .join(" ");
}
