// Makes .venv for tests and linters. It borrows PyTorch from the worker's environment, which is large.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "@morphgrid/common";
import { ensurePython } from "@morphgrid/trainer";
import { execa } from "execa";

const PYTHON = ".venv/bin/python";
const STAMP = ".venv/installed.txt";

async function ask(python: string, code: string): Promise<string> {
  return (await execa(python, ["-c", code])).stdout;
}

const worker = await ensurePython(console.error);
const wanted = `${worker}\n${readFileSync("requirements-dev.txt", "utf8")}`;
if (!existsSync(PYTHON) || ifPresent(() => readFileSync(STAMP, "utf8")) !== wanted) {
  await execa(worker, ["-m", "venv", "--clear", ".venv"], { stdio: "inherit" });
  const ours = await ask(PYTHON, "import sysconfig; print(sysconfig.get_path('purelib'))");
  writeFileSync(
    join(ours, "worker.pth"),
    await ask(worker, "import sys; print(*(p for p in sys.path if p.endswith('-packages')), sep='\\n')"),
  );
  await execa(PYTHON, ["-m", "pip", "install", "--quiet", "--requirement", "requirements-dev.txt"], {
    stdio: "inherit",
  });
  writeFileSync(STAMP, wanted);
}
