/*
 * Exports and reports are made to be shared. Settings, and the file that they came from, may hold passwords and
 * tokens in addresses and commands, and paths that tell who the user is.
 */

import { isRecord, mapValues } from "@morphgrid/common";

const HIDDEN = "…";
const VALUE = String.raw`(?:"[^"\n]*"|'[^'\n]*'|[^\s"',}\]]+)`;
const SECRET_WORD = "(?:key|token|secret|password|passwd|auth|credentials?)";

const SECRETS: [RegExp, string][] = [
  [/(\b[a-z][\w+]*:\/\/)[^\s/@"']+@/gi, `$1${HIDDEN}@`],
  [/(\b[a-z][\w+]*:\/\/[^\s?"']+\?)(?:[^\s"',}\]]|,(?=\S))+/gi, `$1${HIDDEN}`],
  [new RegExp(String.raw`((?<![\w-])--?(?:[a-z]+[-_])*(?:api)?${SECRET_WORD}[= ]+)${VALUE}`, "gi"), `$1${HIDDEN}`],
  [new RegExp(String.raw`(\b\w*(?:api_?key|_token|secret|password|passwd)(?:=|: +))${VALUE}`, "gi"), `$1${HIDDEN}`],
  [/(\b(?:Bearer|Authorization: *(?:Basic|Token)|api-key:) *)[^\s"']+/gi, `$1${HIDDEN}`],
];
const ASSIGNMENT = new RegExp(String.raw`((?<![^\s"';&|(=])[A-Z_][A-Z\d_]*=)${VALUE}`, "g");
const SECRET_CONSTANT = new RegExp(
  String.raw`\b(?:\w+_)?${SECRET_WORD}(?:_\w+)?["']?\]?\s*[=:]\s*(?:["'][\w./+-]{12,}["']|[\w+-]{20,})`,
  "i",
);
const SECRET_VARIABLE = new RegExp(String.raw`\b[A-Z_]*${SECRET_WORD.toUpperCase()}=[^\s$]`);
/** The system's own folders say nothing about the user. A path has two parts or more, unlike sed's `/word/`. */
const OWN_PATH = /(?<![^\s"'=:,([{<>])(?:~|\/(?!(?:usr|bin|opt|dev)\/)[\p{L}\p{N}_.][^\s/"']*)(?:\/[^\s/"',}\]]+)+/gu;
/** The folders of a path that fills a pair of quotes, or a YAML value. */
const PATH_WITH_SPACES = /(?<=["']|: )(?:~|\/(?:home|Users))\/(?:[\p{L}\p{N}_.-]+(?: [\p{L}\p{N}_.]+)*\/)+/gu;

function withoutSecrets(text: string): string {
  return SECRETS.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), text);
}

function withoutPaths(text: string): string {
  const plain = text.replaceAll("file:///", "/").replace(PATH_WITH_SPACES, (path) => path.replaceAll(" ", "_"));
  return plain.replace(OWN_PATH, (path) => `${HIDDEN}${path.slice(path.lastIndexOf("/"))}`);
}

/** Hides credentials in addresses, the values of variables and of secret options, and the folders of absolute paths. */
export function publicText(text: string): string {
  return withoutPaths(withoutSecrets(text).replace(ASSIGNMENT, `$1${HIDDEN}`));
}

/** The same for every text inside a value. A text that is one path may have spaces in it. */
export function publicValue<T>(value: T, key = ""): T {
  if (Array.isArray(value)) return value.map((item) => publicValue(item, key)) as T;
  if (isRecord(value)) return mapValues(value, (item, name) => publicValue(item, name)) as T;
  if (typeof value !== "string") return value;
  const isPath = /^[/~]/.test(value) && !["command", "learn", "apply"].includes(key);
  return (isPath ? `${HIDDEN}${value.slice(value.lastIndexOf("/"))}` : publicText(value)) as T;
}

/** A script would no longer run with parts of it hidden, so it is shared whole or not at all. */
export function isPublicScript(text: string): boolean {
  return withoutPaths(withoutSecrets(text)) === text && !SECRET_CONSTANT.test(text) && !SECRET_VARIABLE.test(text);
}
