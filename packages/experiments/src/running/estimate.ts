import { canonicalJson, groupBy, mean } from "@morphgrid/common";
import { type CorpusFacts, isHoldOut, isRemote, mapFiles, openCorpus } from "@morphgrid/corpora";
import type { Step } from "@morphgrid/pipeline";
import { type Database, type Store, type StoredStep, withDatabase } from "@morphgrid/store";
import type { Plan } from "../plan.ts";
import { settingsOf } from "../steps/kinds.ts";

export interface TimeEstimate {
  /** Of training, one run after another. */
  seconds: number;
  /** The device that the recorded runs used. */
  device: string;
  /** Runs left out, since no like run has been recorded or their corpus is not there. */
  unknown: number;
}

interface Pace {
  model: string;
  encoding: string;
  device: string;
  secondsPerCharacter: number;
  /** If it converged: its epochs times the root of its characters, which changes little with the corpus's size. */
  effort?: number;
}

/** How a corpus is segmented, whichever corpus it is. */
function encodingOf(train: Step | StoredStep, find: (key: string) => Step | StoredStep | undefined): string {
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

function corpusKey(encode?: Step | StoredStep): string {
  return encode?.inputs.original ?? encode?.inputs.corpus ?? "";
}

function recordedPaces(database: Database): Pace[] {
  const find = (key: string): StoredStep | undefined => database.step(key);
  const paces = database.stepsOfKind("train").flatMap((train) => {
    const corpus = find(corpusKey(find(train.inputs.encode)))?.facts as CorpusFacts | undefined;
    if (!corpus || train.settings.round) return [];
    const secondsPerCharacter = train.seconds / (corpus.characters * Number(train.facts.epochs));
    const { device, epochs, stoppedEarly, stillImproving } = train.facts;
    const effort = stoppedEarly && !stillImproving ? Number(epochs) * Math.sqrt(corpus.characters) : undefined;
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
  if (isRemote(settings.train)) return undefined;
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

/** The time that the pending trainings would take, from the speed of like runs in the store. */
export async function estimateTime(
  plan: Plan,
  pending: readonly Step[],
  store: Store,
): Promise<TimeEstimate | undefined> {
  const trainings = pending.filter((step) => step.kind === "train");
  const paces = trainings.length > 0 && store.exists() ? await withDatabase(store, recordedPaces) : [];
  if (paces.length === 0) return undefined;
  const byModel = groupBy(paces, (pace) => pace.model);
  const steps = new Map(plan.steps.map((step) => [step.key, step]));
  const corpusOf = (train: Step): Step => steps.get(corpusKey(steps.get(train.inputs.encode))) as Step;
  const estimate = { seconds: 0, device: paces[0].device, unknown: 0 };
  for (const [corpus, group] of groupBy(trainings, corpusOf)) {
    const characters = await sizeOf(store, corpus);
    for (const train of group) {
      const { model, training, round } = settingsOf("train", train);
      const sameModel = (byModel.get(sizesOf(model)) ?? []).filter(({ effort }) => training.maxEpochs || effort);
      if (sameModel.length === 0 || characters === undefined) {
        estimate.unknown++;
        continue;
      }
      const encoding = encodingOf(train, (key) => steps.get(key));
      const sameEncoding = sameModel.filter((pace) => pace.encoding === encoding);
      const alike = sameEncoding.length > 0 ? sameEncoding : sameModel;
      const pace = mean(alike.map(({ secondsPerCharacter }) => secondsPerCharacter));
      const epochs = training.maxEpochs ?? mean(alike.map(({ effort = 0 }) => effort)) / Math.sqrt(characters);
      const left = 1 - (store.workspace(train.key).read("progress")?.fraction ?? 0);
      estimate.seconds += (pace * characters * epochs * left) / (round?.of ?? 1);
    }
  }
  return estimate;
}
