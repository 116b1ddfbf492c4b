import { editDistance, InputError, isRecord, suggest, sum } from "@morphgrid/common";
import { z } from "zod";

export type Path = readonly string[];

/** The key is no setting at all, as opposed to one with a wrong value. */
export class UnknownSetting extends InputError {}

const KINDS: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a map of settings",
  record: "a map",
  string: "text",
  tuple: "a list",
};

function show(value: unknown): string {
  if (value === null) return "nothing";
  if (Array.isArray(value)) return value.length === 0 ? "an empty list" : "a list";
  return isRecord(value) ? "a map" : JSON.stringify(value);
}

function phrase(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return `is not a setting. ${suggest(issue.keys[0], known)}`;
    }
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? issue.expected}, not ${show(issue.input)}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}, not ${show(issue.input)}`;
    case "too_small":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}, not ${issue.input}`
        : "is empty or too short";
    case "too_big":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}, not ${issue.input}`
        : "is too long";
    case "invalid_union": {
      if (!(issue.inst instanceof z.ZodDiscriminatedUnion) || !isRecord(issue.input))
        return `cannot be ${show(issue.input)}`;
      const key = issue.inst.def.discriminator;
      const names = issue.inst.options.map((option) => (option as z.ZodObject).shape[key].value);
      const given = issue.input[key];
      return `must be one of ${names.join(", ")}${given === undefined ? "" : `, not ${show(given)}`}`;
    }
    default:
      return undefined;
  }
}

/** How far a value is from one of the forms that it may take. */
function distance(issues: readonly z.core.$ZodIssue[]): number {
  // A key that is nearly one that the form lacks counts for little.
  const strangeness = (key: string): number =>
    Math.min(1, ...issues.map(({ path }) => editDistance(key, String(path[0] ?? "")) / key.length));
  return sum(
    issues.map((issue) => {
      if (issue.code === "unrecognized_keys") return sum(issue.keys.map(strangeness));
      return issue.path.length === 0 && issue.code === "invalid_type" ? 100 : 1;
    }),
  );
}

/** The one fault to report. A misspelt key comes first, since it also makes the real one go missing. */
function mainFault(issues: readonly z.core.$ZodIssue[], prefix: Path): { path: Path; message: string } {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...prefix, ...issue.path.map(String)];
  if (issue.code === "unrecognized_keys") return { path: [...path, issue.keys[0]], message: issue.message };
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return { path, message: issue.message };
  return mainFault(
    issue.errors.reduce((best, form) => (distance(form) < distance(best) ? form : best)),
    path,
  );
}

/** Parses what a user wrote. `where` gives the file and line of a key. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, where: (path: Path) => string): T {
  const { data, error } = schema.safeParse(value, { error: phrase });
  if (!error) return data;
  const { path, message } = mainFault(error.issues, []);
  const joiner = /^(is|must|cannot) /.test(message) ? " " : ": ";
  throw new (message.startsWith("is not a setting") ? UnknownSetting : InputError)(
    `${where(path)}: ${path.join(".") || "the file"}${joiner}${message}${message.endsWith("?") ? "" : "."}`,
  );
}
