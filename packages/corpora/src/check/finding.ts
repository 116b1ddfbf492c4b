export type FindingKind =
  | "misaligned"
  | "swapped"
  | "language"
  | "copies"
  | "duplicates"
  | "empty"
  | "overlap"
  | "tokenised"
  | "segmented"
  | "normalisation"
  | "unseen"
  | "letters"
  | "broken"
  | "escaped";

export interface Finding {
  kind: FindingKind;
  /** An error stops a run. */
  severity: "error" | "warning" | "info";
  /** The first and last line concerned, counted from 1. */
  from: number;
  to: number;
  /** The pairs concerned. For a stretch, all between those lines; otherwise scattered ones. */
  count: number;
  message: string;
}

/** Counts scattered lines that have some trait. */
export class Tally {
  count = 0;
  from = 0;
  to = 0;

  add(line: number): void {
    this.count++;
    this.from ||= line;
    this.to = line;
  }

  finding(kind: FindingKind, severity: Finding["severity"], message: string): Finding[] {
    return this.count > 0 ? [{ kind, severity, from: this.from, to: this.to, count: this.count, message }] : [];
  }
}

export function describeLines({ from, to }: Pick<Finding, "from" | "to">): string {
  return from === to ? `line ${from}` : `lines ${from}–${to}`;
}
