import { existsSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { cachePath, InputError, listFolder, sha256, shippedPath, tryClaim } from "@morphgrid/common";
import { execa } from "execa";

export interface PythonInfo {
  path: string;
  version: string;
  torch: string;
  gpus: string[];
  /** Why a card that is present cannot be used, and what to do about it. */
  fault?: string | null;
}

export function workerPath(...parts: string[]): string {
  return shippedPath("packages", "trainer", "worker", ...parts);
}

/** The environment in which an interpreter finds the worker, and sees this one of the visible GPUs, or none, or all. */
export function workerEnvironment(gpu: number | "none" | "all"): Record<string, string | undefined> {
  const { PYTHONPATH, CUDA_VISIBLE_DEVICES: visible } = process.env;
  return {
    PYTHONPATH: [workerPath(), PYTHONPATH].filter(Boolean).join(delimiter),
    // -I would also drop the user's site-packages, where a cluster's PyTorch often is.
    PYTHONSAFEPATH: "1",
    MORPHGRID_CACHE: cachePath(),
    CUDA_VISIBLE_DEVICES: gpu === "all" ? visible : gpu === "none" ? "" : (visible?.split(",")[gpu] ?? `${gpu}`),
  };
}

function environmentFolder(): string {
  return cachePath(`python-${sha256(readFileSync(workerPath("requirements.txt"))).slice(0, 8)}`);
}

function interpreterIn(folder: string): string {
  return process.platform === "win32"
    ? join(folder, "venv", "Scripts", "python.exe")
    : join(folder, "venv", "bin", "python");
}

/** The interpreter that the worker would use, if there is one yet. */
export function findPython(): string | undefined {
  if (process.env.MORPHGRID_PYTHON) return process.env.MORPHGRID_PYTHON;
  const folder = environmentFolder();
  const python = interpreterIn(folder);
  return existsSync(join(folder, "ready")) && existsSync(python) ? python : undefined;
}

/** The worker's interpreter. The first call for a user makes its environment. */
export async function ensurePython(say: (message: string) => void): Promise<string> {
  for (let waited = false; ; waited = true) {
    const found = findPython();
    if (found) return found;
    const claim = tryClaim(environmentFolder());
    if (claim) {
      await makeEnvironment(environmentFolder(), say).finally(claim.release);
    } else {
      if (!waited) say("Waiting for another morphgrid to finish installing PyTorch.");
      await setTimeout(1000);
    }
  }
}

/** Clusters often keep an old `python3` beside newer ones, such as `python3.12`. The newest may have no PyTorch yet. */
function pythonNames(): string[] {
  const programs = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => {
    try {
      return listFolder(folder);
    } catch {
      return [];
    }
  });
  const numbered = new Set(programs.filter((name) => /^python3\.[1-9]\d$/.test(name)));
  return ["python3", "python", ...[...numbered].sort()];
}

export async function findSystemPython(): Promise<string> {
  let bare: string | undefined;
  for (const name of pythonNames()) {
    const test =
      "import sys, importlib.util as u; sys.exit(1 if sys.version_info < (3, 10) else 0 if u.find_spec('ensurepip') else 3)";
    const { exitCode } = await execa(name, ["-c", test], { reject: false });
    if (exitCode === 0) return name;
    if (exitCode === 3) bare ??= name;
  }
  const lack = bare
    ? `${bare} cannot make a virtual environment (Debian and Ubuntu need the package python3-venv)`
    : "there is none on the PATH";
  throw new InputError(
    `Training needs Python 3.10 or later, and ${lack}. ` +
      "Install it, or set MORPHGRID_PYTHON to an interpreter that has PyTorch.",
  );
}

async function makeEnvironment(folder: string, say: (message: string) => void): Promise<void> {
  const system = await findSystemPython();
  const size = process.platform === "linux" ? "about 3 GB to download, 6 GB on disk" : "up to 1 GB on disk";
  say(`Installing PyTorch, NumPy and safetensors from PyPI into ${folder} (${size}). This happens once.`);
  await rm(join(folder, "venv"), { recursive: true, force: true });
  const commands = [
    [system, "-m", "venv", join(folder, "venv")],
    [
      interpreterIn(folder),
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-compile",
      "--no-cache-dir",
      "--requirement",
      workerPath("requirements.txt"),
    ],
    // Compiling all of PyTorch's modules would take a minute. This compiles those that the worker imports.
    [interpreterIn(folder), "-m", "morphgrid_worker.dispatch"],
  ];
  const env = { PYTHONPATH: workerPath(), PYTHONSAFEPATH: "1", PYTHONDONTWRITEBYTECODE: "" };
  for (const [program, ...args] of commands) {
    const { failed, all } = await execa(program, args, { env, reject: false, all: true });
    if (failed) throw new Error(`"python -m ${args[1]}" failed:\n${all?.split("\n").slice(-8).join("\n")}`);
  }
  await writeFile(join(folder, "ready"), "");
}

/** Checks that an interpreter can run the worker and, if asked, tries the GPUs that it sees. */
export async function inspectPython(path: string, withGpus = true): Promise<PythonInfo> {
  const probe = `from morphgrid_worker.gpu.probe import main; main(${withGpus ? "True" : "False"})`;
  const result = await execa(path, ["-c", probe], { reject: false, env: workerEnvironment("all") });
  if (result.failed) {
    const cause =
      result.code === "ENOENT" ? "no such program" : result.stderr?.split("\n").at(-1) || result.shortMessage;
    const fix = process.env.MORPHGRID_PYTHON
      ? "MORPHGRID_PYTHON must name a Python that has torch, numpy and safetensors."
      : `Delete ${environmentFolder()} to have it made again.`;
    throw new InputError(`${path} cannot run the worker: ${cause}. ${fix}`);
  }
  const info = { path, ...JSON.parse(result.stdout.split("\n").at(-1) ?? "") } as PythonInfo;
  const [major, minor] = info.torch.split(".").map(Number);
  if (major * 100 + minor < 211)
    throw new InputError(`${path} has PyTorch ${info.torch}; morphgrid needs 2.11 or later.`);
  return info;
}
