import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { InputError, isBlank, joinLines, lastWords, mean, plural, sha256, withFiles } from "@morphgrid/common";
import { LOWER_IS_BETTER, type MetricCommand } from "./metrics.ts";
import type { Score } from "./score.ts";

/** Programs in Python take these for line ends, and would shift their scores. */
const LINE_BREAKS = /[\r\v\f\x85\u2028\u2029]/g;

/** Runs a user's metric in a folder that holds its files, and `source`, `hypothesis` and `reference`. */
export async function scoreByCommand(
  { command, files, lowerIsBetter }: MetricCommand,
  texts: Record<"source" | "hypothesis" | "reference", readonly string[]>,
): Promise<Score> {
  const { execa } = await import("execa");
  const own = files.map((path): [string, Buffer] => [basename(path), readFileSync(path)]);
  const given = Object.entries(texts).map(
    ([name, lines]) => [name, Buffer.from(joinLines(lines).replace(LINE_BREAKS, " "))] as const,
  );
  const result = await withFiles([...own, ...given], (cwd) =>
    execa(command, { cwd, shell: true, stdin: "ignore", reject: false }),
  );
  const who = `the command ${JSON.stringify(command)}`;
  if (result.failed) throw new InputError(`${who} ${lastWords(result).replace(": ", ":\n")}`);
  const lines = result.stdout.split("\n").filter((line) => !isBlank(line));
  const stray = lines.findIndex((line) => !Number.isFinite(Number(line)));
  if (stray >= 0)
    throw new InputError(`${who} must print only numbers, but score ${stray + 1} is:\n${lines[stray].slice(0, 100)}`);
  if (lines.length !== texts.hypothesis.length)
    throw new InputError(
      `${who} printed ${plural(lines.length, "score")} for ${plural(texts.hypothesis.length, "sentence")}.`,
    );
  const identity = sha256([command, ...own.map(([, bytes]) => sha256(bytes))].join("\n")).slice(0, 12);
  const scores = lines.map(Number);
  return {
    value: mean(scores),
    signature: `nrefs:1|command:${identity}${lowerIsBetter ? `|${LOWER_IS_BETTER}` : ""}`,
    counts: scores.map((score) => [score, 1]),
  };
}
