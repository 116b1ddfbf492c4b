import { InputError } from "@morphgrid/common";
import { type CheckReport, checkBitext } from "../check/check.ts";
import { describeLines, type Finding } from "../check/finding.ts";
import type { HeldOut } from "../check/pair-faults.ts";
import { type CorpusSettings, SIDES } from "../settings.ts";
import type { Bitext, Corpus, PairFilter } from "../sources/open.ts";

export interface PartReport extends CheckReport {
  part: string;
  /** Among the part's bitexts, counted from 1. Facts hold no paths, since they are exported. */
  file: number;
}

type Policy = CorpusSettings["check"];

function refusal(bitext: Bitext, part: string, faults: readonly Finding[]): InputError {
  const [{ kind, message }] = faults;
  const more =
    faults.length > 1
      ? ` There are ${faults.length - 1} more such stretches; "morphgrid corpus check" lists them.`
      : "";
  const choices = part === "train" ? "drop (to train without those lines) or accept" : "accept";
  return new InputError(
    `${bitext.name}, ${describeLines(faults[0])}: ${kind}: ${message}.${more} Repair the corpus, or set corpus.check.${kind} to ${choices}.`,
  );
}

/**
 * Checks each bitext of a part, and stops at an error that the policy does not allow. Gives the
 * reports, and a filter for the stretches to drop. Nothing is ever dropped from a dev or test set.
 */
export async function inspect(
  corpus: Corpus,
  part: string,
  settings: CorpusSettings,
  heldOut: HeldOut,
): Promise<{ reports: PartReport[]; isFaulty: PairFilter }> {
  const policy = settings.check;
  const reports: PartReport[] = [];
  const faulty = new Map<Bitext, Set<number>>();
  for (const bitext of corpus.bitexts) {
    // A corpus that is to be pivoted has other languages than the held-out sets.
    const comparable = SIDES.every((side) => bitext.languages[side] === settings[side]);
    const report = await checkBitext(bitext, comparable ? heldOut : {}, {
      letters: settings.letters,
      isTraining: part === "train",
    });
    const faults = report.findings.filter(
      ({ kind, severity }) => severity === "error" && policy[kind as keyof Policy] !== "accept",
    );
    const fatal = faults.filter(({ kind }) => part !== "train" || policy[kind as keyof Policy] === "stop");
    if (fatal.length > 0) throw refusal(bitext, part, fatal);
    const lines = new Set<number>();
    for (const { from, to } of faults) for (let line = from; line <= to; line++) lines.add(line);
    faulty.set(bitext, lines);
    reports.push({ part, file: reports.length + 1, ...report });
  }
  return { reports, isFaulty: ({ bitext, line }) => faulty.get(bitext)?.has(line) ?? false };
}
