import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { until } from "./cli.ts";
import { folderWith } from "./files.ts";

export const canStartSlurm =
  process.getuid?.() === 0 &&
  !execaSync("bash", ["-c", "type slurmctld slurmd sbatch munged"], { reject: false }).failed;

/** Starts a private one-node cluster on the loopback interface. */
export async function startSlurm(): Promise<{ env: Record<string, string>; stop(): Promise<void> }> {
  const folder = folderWith();
  chmodSync(folder, 0o755);
  for (const name of ["state", "spool"]) mkdirSync(join(folder, name));
  const host = hostname().split(".")[0];
  const settings = {
    ClusterName: "test",
    SlurmctldHost: `${host}(127.0.0.1)`,
    SlurmctldPort: 26817,
    SlurmdPort: 26818,
    SlurmUser: "root",
    // A requeued job waits until its old credential has expired.
    AuthInfo: `socket=${folder}/munge.socket,cred_expire=5`,
    CommunicationParameters: "NoInAddrAny,NoCtldInAddrAny",
    StateSaveLocation: `${folder}/state`,
    SlurmdSpoolDir: `${folder}/spool`,
    SlurmctldPidFile: `${folder}/slurmctld.pid`,
    SlurmdPidFile: `${folder}/slurmd.pid`,
    ProctrackType: "proctrack/linuxproc",
    SelectType: "select/cons_tres",
    SelectTypeParameters: "CR_CPU",
    SchedulerParameters: "batch_sched_delay=0,sched_interval=1",
    SlurmdParameters: "config_overrides",
    NodeName: `${host} NodeAddr=127.0.0.1 CPUs=2`,
    PartitionName: "main Nodes=ALL Default=YES MaxTime=60 State=UP",
  };
  const env = { SLURM_CONF: join(folder, "slurm.conf") };
  writeFileSync(
    env.SLURM_CONF,
    Object.entries(settings)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(""),
  );
  writeFileSync(join(folder, "munge.key"), randomBytes(64), { mode: 0o600 });

  const start = (program: string, args: string[]) => execa(program, args, { env, reject: false, stdio: "ignore" });
  const paths = ["key-file=munge.key", "socket=munge.socket", "pid-file=munge.pid", "seed-file=munge.seed"];
  const daemons = [
    start("munged", ["--foreground", "--force", ...paths.map((path) => `--${path.replace("=", `=${folder}/`)}`)]),
  ];
  await until(() => execa("munge", ["--no-input", `--socket=${folder}/munge.socket`]));
  daemons.unshift(start("slurmd", ["-D"]), start("slurmctld", ["-D"]));
  await until(async () => (await execa("sinfo", ["--noheader", "--format=%T"], { env })).stdout === "idle");
  return {
    env,
    async stop() {
      await execa("scancel", ["--me"], { env, reject: false });
      await until(async () => (await execa("squeue", ["--noheader"], { env })).stdout === "");
      for (const daemon of daemons) {
        daemon.kill();
        await daemon;
      }
    },
  };
}
