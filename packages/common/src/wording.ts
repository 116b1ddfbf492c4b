import { closest } from "fastest-levenshtein";

export { distance as editDistance } from "fastest-levenshtein";

/** "1 run", "1,200 runs". */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return `${(seconds / 3600).toFixed(1)} h`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** A sentence that offers the known name nearest to a mistyped one. */
export function suggest(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const lowered = known.map((name) => name.toLowerCase());
  return `Did you mean "${known[lowered.indexOf(closest(typed.toLowerCase(), lowered))]}"?`;
}

/** A text as one word of a shell command. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
