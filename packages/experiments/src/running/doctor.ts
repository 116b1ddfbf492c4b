import { statfsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { describeError, formatBytes, morphgridVersion, plural } from "@morphgrid/common";
import { slurmVersion } from "@morphgrid/pipeline";
import { type Store, updateDatabase } from "@morphgrid/store";
import { chooseGpuPath, findPython, findSystemPython, inspectPython } from "@morphgrid/trainer";

export interface Check {
  part: string;
  /** Something `absent` is optional, or is made when it is needed. */
  status: "ok" | "absent" | "fault";
  detail: string;
}

/** One card at a time, since each check starts processes of its own. */
async function checkGpuPaths(python: string, gpus: readonly string[]): Promise<Check[]> {
  const checks: Check[] = [];
  for (const gpu of gpus.keys()) {
    const part = `gpu ${gpu}`;
    const passed = chooseGpuPath(python, gpu, true).then(({ summary }): Check[] => [
      { part, status: "ok", detail: summary },
    ]);
    checks.push(...(await passed.catch(faultOf(part))));
  }
  return checks;
}

function faultOf(part: string): (error: unknown) => Check[] {
  return (error) => [{ part, status: "fault", detail: describeError(error) }];
}

async function checkWorker(tryGpus: boolean): Promise<Check[]> {
  const path = findPython();
  if (!path) {
    await findSystemPython();
    return [
      { part: "python", status: "absent", detail: 'the first training, or "doctor --install", installs PyTorch' },
    ];
  }
  const { version, torch, gpus, fault } = await inspectPython(path);
  return [
    { part: "python", status: "ok", detail: path },
    { part: "pytorch", status: "ok", detail: `${torch} on Python ${version}` },
    fault
      ? { part: "gpus", status: "fault", detail: fault }
      : {
          part: "gpus",
          status: gpus.length > 0 ? "ok" : "absent",
          detail: gpus.join(", ") || "training will use the CPU",
        },
    ...(tryGpus ? await checkGpuPaths(path, gpus) : []),
  ];
}

async function checkStore(store: Store): Promise<Check[]> {
  updateDatabase(store);
  if (!store.exists()) return [{ part: "store", status: "absent", detail: `the first run makes ${store.root}` }];
  const { bavail, bsize } = statfsSync(store.root);
  const detail = `${store.root}: ${plural(store.experimentNames().length, "experiment")}, ${formatBytes(bavail * bsize)} free`;
  return [{ part: "store", status: "ok", detail }];
}

export async function checkInstallation(store: Store, tryGpus = false): Promise<Check[]> {
  const slurm = await slurmVersion();
  return [
    {
      part: "morphgrid",
      status: "ok",
      detail: `${morphgridVersion()} on Node ${process.versions.node}, ${plural(availableParallelism(), "core")}`,
    },
    ...(await checkWorker(tryGpus).catch(faultOf("python"))),
    { part: "slurm", status: slurm ? "ok" : "absent", detail: slurm ?? "only needed for --executor slurm" },
    ...(await checkStore(store).catch(faultOf("store"))),
  ];
}
