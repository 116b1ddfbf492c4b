import { join } from "node:path";
import { execaSync } from "execa";
import { ROOT } from "./files.ts";

export const peer = (name: string): string => join(ROOT, ".venv/bin", name);

/** Runs Python code with `data` as its input, and gives back what it left in `result`. */
// biome-ignore lint/suspicious/noExplicitAny: each test knows the shape that it asked for
export function python(code: string, data: unknown): any {
  const program = `import json, sys\ndata = json.load(sys.stdin)\n${code}\nprint(json.dumps(result))`;
  return JSON.parse(execaSync(peer("python"), ["-c", program], { input: JSON.stringify(data) }).stdout);
}
