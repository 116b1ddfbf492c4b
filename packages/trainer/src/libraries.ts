import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { cachePath, InputError, tryClaim } from "@morphgrid/common";
import { execa } from "execa";
import { ensurePython, workerPath } from "./python.ts";

/** Installs the libraries for one purpose beside PyTorch, unless they are there. A Python of the user's own is never changed. */
export async function ensureLibraries(purpose: "pretrained" | "export", say: (message: string) => void): Promise<void> {
  const python = await ensurePython(say);
  const file = workerPath(`requirements-${purpose}.txt`);
  const names = readFileSync(file, "utf8").match(/^[\w-]+/gm) ?? [];
  const test = ["-c", "import sys, importlib.metadata as m; [m.version(name) for name in sys.argv[1:]]", ...names];
  while ((await execa(python, test, { reject: false })).failed) {
    if (process.env.MORPHGRID_PYTHON)
      throw new InputError(`This needs ${names.join(", ")}. Install them with: ${python} -m pip install -r ${file}`);
    const claim = tryClaim(cachePath("libraries"));
    if (!claim) {
      await setTimeout(1000);
      continue;
    }
    say(`Installing ${names.join(", ")} from PyPI. This happens once.`);
    const install = ["-m", "pip", "install", "--quiet", "--requirement", file];
    const { failed, all } = await execa(python, install, { reject: false, all: true }).finally(claim.release);
    if (failed)
      throw new InputError(`pip could not install ${names.join(", ")}:\n${all?.split("\n").slice(-5).join("\n")}`);
    return;
  }
}
