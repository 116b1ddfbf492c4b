import { existsSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { cachePath, InputError, sha256, shippedPath, tryClaim } from "@morphgrid/common";
import { execa } from "execa";

export interface PythonInfo {
  path: string;
  version: string;
  torch: string;
  gpus: string[];
}

/** Importing PyTorch takes seconds, so that is left to the worker where no GPU's driver is installed. */
const PROBE = `
import ctypes, importlib.metadata, importlib.util, json, os, platform, safetensors

def has_driver():
    try:
        return os.path.exists("/dev/kfd") or ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False

gpus = []
if has_driver() or not all(map(importlib.util.find_spec, ["torch", "numpy"])):
    import numpy, torch
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    gpus = [torch.cuda.get_device_name(i) for i in range(count)]
print(json.dumps({"version": platform.python_version(), "torch": importlib.metadata.version("torch"), "gpus": gpus}))
`;

export function workerPath(...parts: string[]): string {
  return shippedPath("packages", "trainer", "worker", ...parts);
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

export async function findSystemPython(): Promise<string> {
  for (const name of ["python3", "python"]) {
    const { failed } = await execa(name, ["-c", "import sys; sys.exit(sys.version_info < (3, 10))"], { reject: false });
    if (!failed) return name;
  }
  throw new InputError(
    "Training needs Python 3.10 or later, and there is none on the PATH. " +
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

/** Checks that an interpreter can run the worker, and lists the GPUs that it sees. */
export async function inspectPython(path: string): Promise<PythonInfo> {
  // -I would also drop the user's site-packages, where a cluster's PyTorch often is.
  const result = await execa(path, ["-c", PROBE], { reject: false, env: { PYTHONSAFEPATH: "1" } });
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
