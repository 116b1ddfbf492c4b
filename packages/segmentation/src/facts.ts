import type { Learned } from "./segmenter.ts";

/** Words for a model that came out smaller than was asked for, such as "only 13 of 8,000 merges". */
export function shortfallOf(reached: number, asked: number, what: string): string | undefined {
  return reached < asked ? `only ${reached.toLocaleString("en")} of ${asked.toLocaleString("en")} ${what}` : undefined;
}

/** The single numbers among a model's facts, such as "size 2,400, merges 2,391". */
export function describeFacts(facts: Learned["facts"]): string {
  return Object.entries(facts)
    .filter(([, value]) => typeof value === "number")
    .map(([key, value]) => `${key.replace(/[A-Z]/g, " $&").toLowerCase()} ${value.toLocaleString("en")}`)
    .join(", ");
}
