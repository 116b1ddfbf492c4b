import { fingerprint, isBlank, plural } from "@morphgrid/common";
import type { Pair } from "../formats/reader.ts";
import { OverlapIndex } from "../overlap.ts";
import { TEST_SETS, type TestSet } from "../settings.ts";
import type { Bitext } from "../sources/open.ts";
import { normalize, tokenize } from "../text/words.ts";
import { type Finding, Tally } from "./finding.ts";

/** Names and labels are rightly the same in both languages. */
const MIN_COPY_WORDS = 4;

export type HeldOut = Partial<Record<TestSet, readonly Pair[]>>;

/** Watches whole pairs for what is wrong with single ones. */
export class PairFaults {
  readonly #empty = new Tally();
  readonly #copies = new Tally();
  readonly #duplicates = new Tally();
  readonly #overlaps = { exact: new Tally(), normalised: new Tally() };
  readonly #examples = { exact: "", normalised: "" };
  readonly #seen = new Set<number>();
  readonly #index?: OverlapIndex;
  #lastLine = 1;
  /** Those with text on both sides. */
  pairs = 0;
  untranslated = 0;

  constructor(
    private readonly bitext: Bitext,
    heldOut: HeldOut,
  ) {
    if (TEST_SETS.some((set) => heldOut[set]?.length)) this.#index = new OverlapIndex(bitext.languages);
    for (const set of TEST_SETS) for (const pair of heldOut[set] ?? []) this.#index?.add(set, pair);
  }

  add(pair: Pair): void {
    const { line, source, target } = pair;
    this.#lastLine = line;
    if (isBlank(source) || isBlank(target)) {
      if (this.bitext.lineAligned || !isBlank(source + target)) this.#empty.add(line);
      return;
    }
    this.pairs++;
    const key = fingerprint(`${source.trim()}\n${target.trim()}`);
    if (this.#seen.has(key)) this.#duplicates.add(line);
    this.#seen.add(key);
    const { languages } = this.bitext;
    const alike = Math.abs(source.length - target.length) < 4 && normalize(source, "") === normalize(target, "");
    if (alike && tokenize(source).words.length >= MIN_COPY_WORDS) this.#copies.add(line);
    if (
      this.#index?.has(
        fingerprint(normalize(source, languages.source)),
        fingerprint(normalize(target, languages.target)),
      )
    ) {
      const overlap = this.#index.explain(pair);
      const kind = overlap.exact ? "exact" : "normalised";
      this.#overlaps[kind].add(line);
      this.#examples[kind] ||= `line ${line} is ${overlap.set} line ${overlap.line}`;
    }
  }

  findings(): Finding[] {
    const { exact, normalised } = this.#overlaps;
    const some = ({ count }: Tally): string => plural(count, "pair");
    const weight = ({ count }: Tally): Finding["severity"] => (count > 0.02 * this.pairs ? "warning" : "info");
    const skipped = `${plural(this.untranslated, "unit")} without a finished translation, left out`;
    return [
      ...exact.finding("overlap", "warning", `${some(exact)} with a dev or test sentence: ${this.#examples.exact}`),
      ...normalised.finding(
        "overlap",
        "warning",
        `${some(normalised)} with a dev or test sentence but for case, spacing or punctuation: ${this.#examples.normalised}`,
      ),
      ...this.#copies.finding(
        "copies",
        weight(this.#copies),
        `${some(this.#copies)} whose target is a copy of the source`,
      ),
      ...this.#duplicates.finding(
        "duplicates",
        weight(this.#duplicates),
        `${some(this.#duplicates)} seen before in this corpus`,
      ),
      ...this.#empty.finding("empty", weight(this.#empty), `${some(this.#empty)} with an empty side`),
      ...(this.untranslated > 0
        ? [
            {
              kind: "empty",
              severity: "info",
              from: 1,
              to: this.#lastLine,
              count: this.untranslated,
              message: skipped,
            } as const,
          ]
        : []),
    ];
  }
}
