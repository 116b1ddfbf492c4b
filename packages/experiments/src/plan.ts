import { existsSync } from "node:fs";
import { canonicalJson, hashFile, InputError, sha256, splitMember } from "@morphgrid/common";
import { baseLanguage, direction, formatOf, mapFiles } from "@morphgrid/corpora";
import { defaultTokenizer } from "@morphgrid/evaluation";
import { type ExperimentRecord, FORMAT, type RunRecord } from "@morphgrid/store";
import type { Cell, Experiment } from "./file/load.ts";
import { planSegmenters } from "./plan-segmenters.ts";
import { KINDS, type KindName, type SettingsOf } from "./steps/kinds.ts";
import type { Step } from "./steps/step.ts";

export interface Plan {
  record: ExperimentRecord;
  /** Every step once, after its inputs. */
  steps: Step[];
}

/** What identifies each file, by its path: its hash, its format and any member of it. */
export type FileHashes = ReadonlyMap<string, string>;

/**
 * Hashes all bytes every time: size and modification time miss some edits. `onMissing` lets a dry
 * run go on without a corpus that is not there yet.
 */
export async function hashCorpora(
  { cells, obtain }: Experiment,
  onMissing?: (message: string) => void,
): Promise<FileHashes> {
  const hashes = new Map<string, string>();
  for (const [path, { where, inDataFolder, advice: own }] of new Map(cells.flatMap((cell) => [...cell.mentions]))) {
    const { file, member = "" } = splitMember(path);
    if (existsSync(file)) {
      // Equal bytes read otherwise under another ending, so the format is part of a file's identity.
      hashes.set(path, `${await hashFile(file)} ${formatOf(path)} ${member}`.trimEnd());
      continue;
    }
    const advice = [inDataFolder && "Set MORPHGRID_DATA to the folder that holds your corpora.", own, obtain?.trim()];
    const message = [`${where}: there is no file ${file}.`, ...advice].filter(Boolean).join(" ");
    if (!onMissing) throw new InputError(message);
    onMissing(message);
    hashes.set(path, `missing ${path}`);
  }
  return hashes;
}

export function stepKey(kind: KindName, settings: object, inputs: Record<string, string>): string {
  return `${kind}-${sha256(canonicalJson({ kind, version: KINDS[kind].version, settings, inputs })).slice(0, 20)}`;
}

type AddStep = <Name extends KindName>(
  kind: Name,
  label: string,
  settings: SettingsOf<Name>,
  inputs: Record<string, string>,
  paths?: Record<string, string>,
) => string;

/** Pure: the same experiment and hashes give the same plan. */
export function planExperiment(experiment: Experiment, hashes: FileHashes): Plan {
  const steps = new Map<string, Step>();
  const add: AddStep = (kind, label, settings, inputs, paths) => {
    const key = stepKey(kind, settings, inputs);
    if (!steps.has(key))
      steps.set(key, { key, kind, settings: { ...settings }, inputs, label: `${kind} ${label}`, paths });
    return key;
  };
  const { name, origin, axes, baseline, cells } = experiment;
  const runs = cells.flatMap((cell) => planCell(name, cell, hashes, add));
  if (new Set(runs.map((run) => run.name)).size < runs.length) {
    throw new InputError(`${origin.file}: two cells get the same name, because of a "/" in their labels.`);
  }
  const metric = cells[0].settings.scoring.metric;
  return { record: { format: FORMAT, name, origin, axes, baseline, metric, runs }, steps: [...steps.values()] };
}

function planCell(experiment: string, cell: Cell, hashes: FileHashes, add: AddStep): RunRecord[] {
  const { model, training, decoding, scoring } = cell.settings;
  const languages = direction(cell.corpus);
  const { size } = cell.corpus;
  const corpusLabel = `${languages.source}→${languages.target}${size === "all" ? "" : ` (${size})`}`;
  const labels = Object.values(cell.labels);

  const paths: Record<string, string> = {};
  const hashed = mapFiles(cell.corpus, (path) => {
    const hash = hashes.get(path) as string;
    paths[hash] = path;
    return hash;
  });
  const corpus = add("corpus", corpusLabel, hashed, {}, paths);
  const scoreSettings = { tokenize: scoring.tokenize ?? defaultTokenizer(baseLanguage(languages.target)) };
  const copy = add("score", `${corpusLabel}, copying the source`, scoreSettings, { corpus });

  const { applied, source, target } = planSegmenters(cell.segmentation, languages, hashes, (label, settings, files) =>
    add(
      "segmenter",
      `${label} for ${settings.sides.length > 1 ? corpusLabel : languages[settings.sides[0]]}`,
      settings,
      { corpus },
      files,
    ),
  );
  const encode = add("encode", labels.join("/") || corpusLabel, applied, { corpus, source, target });
  const recipe = sha256(canonicalJson({ encode, model, training, decoding, scoreSettings })).slice(0, 20);

  return cell.seeds.map((seed) => {
    const label = [...labels, `seed${seed}`].join("/");
    const train = add("train", label, { model, training, seed }, { encode });
    const translate = add("translate", label, decoding, { corpus, train });
    const score = add("score", label, scoreSettings, { corpus, translate });
    return {
      name: `${experiment}/${label}`,
      cell: cell.labels,
      seed,
      settings: { ...cell.settings, seed },
      recipe,
      steps: { corpus, copy, sourceSegmenter: source, targetSegmenter: target, encode, train, translate, score },
    };
  });
}
